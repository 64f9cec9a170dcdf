/** Gives the seconds by which a time zone is ahead of UTC, at a time in milliseconds. */
export function offsets(zone: number | string | undefined): (time: number) => number {
  if (zone === undefined) return (time) => -60 * new Date(time).getTimezoneOffset();
  if (typeof zone === "number") return () => zone * 3600;
  if (typeof Intl === "undefined") {
    throw new Error("This host knows no time zones by name. Give the hours ahead of UTC.");
  }
  const digits = "numeric";
  const format = new Intl.DateTimeFormat("en-US", {
    timeZone: zone,
    hourCycle: "h23",
    ...{ year: digits, month: digits, day: digits, hour: digits, minute: digits },
  });
  return (time) => {
    const parts = format.format(time).match(/\d+/g) ?? [];
    const [month = 1, day, year = 0, hour, minute] = parts.map(Number);
    return Date.UTC(year, month - 1, day, hour, minute) / 1000 - Math.floor(time / 60000) * 60;
  };
}
