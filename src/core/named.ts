// Finds items by name through an index. A table may have 20,000 columns, and a linear search for each would
// take minutes.

type Named = string | { name: string }

const indexes = new WeakMap<readonly Named[], Map<string, number>>()

/**
 * Returns the first index of a name in a list, or −1. The list is indexed when it is first searched, so it must
 * not change afterwards.
 */
export function indexOfName(list: readonly Named[], name: string): number {
  let indexByName = indexes.get(list)
  if (!indexByName) {
    indexByName = new Map()
    // Going backwards lets the first of two equal names win.
    for (let index = list.length - 1; index >= 0; index--) indexByName.set(nameOf(list[index]), index)
    indexes.set(list, indexByName)
  }
  return indexByName.get(name) ?? -1
}

export function findNamed<Item extends Named>(
  list: readonly Item[] | undefined,
  name?: string | null
): Item | undefined {
  return typeof name === 'string' ? list?.[indexOfName(list, name)] : undefined
}

/** Keeps the items whose names are in `others`, without changing their order. */
export function among<Item extends Named>(items: readonly Item[], others: readonly Named[]): Item[] {
  const names = new Set(others.map(nameOf))
  return items.filter((item) => names.has(nameOf(item)))
}

/** Keeps the items whose names are not in `others`. */
export function without<Item extends Named>(items: readonly Item[], others: readonly Named[]): Item[] {
  const names = new Set(others.map(nameOf))
  return items.filter((item) => !names.has(nameOf(item)))
}

function nameOf(item: Named): string {
  return typeof item === 'string' ? item : item.name
}
