/** Items filed under one key each, and found by that key. */
export class Directory<Item> {
  private readonly items = new Map<string, Set<Item>>();
  private readonly keys = new Map<Item, string>();

  under(key: string): Item[] {
    return [...(this.items.get(key) ?? [])];
  }

  set(item: Item, key: string): void {
    this.delete(item);
    this.keys.set(item, key);
    this.items.getOrInsertComputed(key, () => new Set()).add(item);
  }

  delete(item: Item): void {
    const key = this.keys.get(item);
    if (key === undefined) return;
    this.keys.delete(item);
    const items = this.items.get(key);
    if (items?.delete(item) && items.size === 0) this.items.delete(key);
  }
}
