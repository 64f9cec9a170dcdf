import type { Assets } from "lissom/assets";
import { createAudio, type LiveMixer, type Sound } from "lissom/audio";

type Effect = "tap" | "hit" | "chime";

/** Music and effects, on a bus each. Nothing of it is downloaded before the first touch. */
export class Speakers {
  private starting: Promise<LiveMixer> | undefined;
  private readonly effects = new Map<Effect, Promise<Sound>>();

  constructor(private readonly assets: Assets) {}

  get audio(): Promise<LiveMixer> {
    this.starting ??= createAudio().then((audio) => {
      const play = (theme: Sound) => audio.play(theme, { bus: "music", loop: true, fadeIn: 1 });
      this.load(audio, "theme").then(play, console.error);
      return audio;
    });
    return this.starting;
  }

  play(name: Effect): void {
    this.starting
      ?.then(async (audio) => {
        const loading = this.effects.get(name) ?? this.load(audio, name);
        this.effects.set(name, loading);
        audio.play(await loading, { bus: "effects" });
      })
      .catch(console.error);
  }

  /** Hurries the effects at their own pitch, and leaves the music alone. */
  setSpeed(speed: number): void {
    void this.starting?.then((audio) => audio.bus("effects").setSpeed(speed, 0.1));
  }

  private async load(audio: LiveMixer, name: string): Promise<Sound> {
    return audio.load(await this.assets.bytes(`sound/${name}.wav`));
  }
}
