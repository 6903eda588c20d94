// Finding things by name. A table may have 20,000 columns, and a scan for each of them takes minutes.

type Named = string | { name: string }

const indexes = new WeakMap<readonly Named[], Map<string, number>>()

/** The first place of a name in a list, or −1. The list is indexed when it is first searched, and must not change after. */
export function placeOf(list: readonly Named[], name: string): number {
  let index = indexes.get(list)
  if (!index) {
    indexes.set(list, (index = new Map()))
    for (let place = list.length - 1; place >= 0; place--) index.set(nameOf(list[place]), place)
  }
  return index.get(name) ?? -1
}

export function findNamed<Item extends Named>(
  list: readonly Item[] | undefined,
  name?: string | null
): Item | undefined {
  return typeof name === 'string' ? list?.[placeOf(list, name)] : undefined
}

/** The items whose names are in `others`, in their own order. */
export function among<Item extends Named>(items: readonly Item[], others: readonly Named[]): Item[] {
  const names = new Set(others.map(nameOf))
  return items.filter((item) => names.has(nameOf(item)))
}

/** The items whose names are not in `others`. */
export function without<Item extends Named>(items: readonly Item[], others: readonly Named[]): Item[] {
  const names = new Set(others.map(nameOf))
  return items.filter((item) => !names.has(nameOf(item)))
}

function nameOf(item: Named): string {
  return typeof item === 'string' ? item : item.name
}
