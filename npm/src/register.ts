// Things that are numbered in turn, and that leave in any order.

const PAGE = 32;

interface Page<T> {
  entries: (T | undefined)[];
  count: number;
}

/** @internal Unlike in a `Map`, neighbours lie together, so a long queue costs no more for each. */
export class Register<T> {
  size = 0;
  private readonly pages = new Map<number, Page<T>>();

  /** The number must be new. */
  add(number: number, entry: T): void {
    const key = Math.floor(number / PAGE);
    let page = this.pages.get(key);
    if (!page) {
      page = { entries: new Array(PAGE), count: 0 };
      this.pages.set(key, page);
    }
    page.entries[number - key * PAGE] = entry;
    page.count++;
    this.size++;
  }

  /** Removes an entry, if it is there, and gives it. */
  take(number: number): T | undefined {
    const key = Math.floor(number / PAGE);
    const page = this.pages.get(key);
    const entry = page?.entries[number - key * PAGE];
    if (!page || entry === undefined) return undefined;
    page.entries[number - key * PAGE] = undefined;
    if (--page.count === 0) this.pages.delete(key);
    this.size--;
    return entry;
  }

  clear(): void {
    this.pages.clear();
    this.size = 0;
  }
}
