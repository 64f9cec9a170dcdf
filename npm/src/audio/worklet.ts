// Runs on the audio thread. It imports nothing, so that a bundler can copy it as it is.

declare const sampleRate: number;
declare function registerProcessor(name: string, processor: unknown): void;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}

interface Exports {
  memory: WebAssembly.Memory;
  workletOpen(sampleRate: number, maxVoices: number): number;
  workletInbox(words: number): number;
  workletUnpack(): number;
  workletRender(): number;
}

const QUANTUM = 128;

class Processor extends AudioWorkletProcessor {
  private wasm: Exports | undefined;
  private left = new Float32Array();
  private right = new Float32Array();
  private isOpen = true;

  constructor(options: { processorOptions: { module: ArrayBuffer; maxVoices: number } }) {
    super();
    this.open(options.processorOptions.module, options.processorOptions.maxVoices);
  }

  private async open(module: ArrayBuffer, maxVoices: number): Promise<void> {
    // What the worklet calls needs none of the glue.
    const glue = new Proxy({}, { get: () => () => {} });
    const { instance } = await WebAssembly.instantiate(module, { glue });
    const wasm = instance.exports as unknown as Exports;
    const reportWords = wasm.workletOpen(sampleRate, maxVoices);
    const planes = wasm.workletRender();
    // Memory grows only when a message arrives, so `process` never has to make a view.
    const look = () => {
      this.left = new Float32Array(wasm.memory.buffer, planes, QUANTUM);
      this.right = new Float32Array(wasm.memory.buffer, planes + QUANTUM * 4, QUANTUM);
    };
    look();
    this.wasm = wasm;
    // Messages wait in the port until it has a handler.
    this.port.onmessage = ({ data }: MessageEvent<Uint32Array | null>) => {
      if (!data) {
        this.isOpen = false;
        return;
      }
      const inbox = wasm.workletInbox(data.length);
      new Uint32Array(wasm.memory.buffer, inbox, data.length).set(data);
      const report = wasm.workletUnpack();
      if (this.left.length === 0) look();
      this.port.postMessage(new Uint32Array(wasm.memory.buffer, report, reportWords).slice());
    };
  }

  process(_inputs: unknown, outputs: Float32Array[][]): boolean {
    if (this.wasm) {
      this.wasm.workletRender();
      outputs[0]?.[0]?.set(this.left);
      outputs[0]?.[1]?.set(this.right);
    }
    return this.isOpen;
  }
}

registerProcessor("lissom-mixer", Processor);

export {};
