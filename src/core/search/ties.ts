// The tie rule of both searches: items within a tolerance of the lowest loss are tied, and the simplest of them wins.

export interface TieRule<Item> {
  /** Lower is better. */
  lossOf(item: Item): number
  /** Returns how much the loss of `other` may exceed the loss of `best` in a tie. */
  tolerance(best: Item, other: Item): number
  /** Negative if the first is the simpler. */
  compareSimplicity(first: Item, second: Item): number
}

/** True if the loss of `other` is at most the loss of `best` plus the tolerance. */
export function tiesWith<Item>(best: Item, other: Item, rule: TieRule<Item>): boolean {
  return rule.lossOf(other) - rule.lossOf(best) <= rule.tolerance(best, other)
}

export function sortByLoss<Item>(items: Item[], rule: TieRule<Item>): Item[] {
  return items.toSorted((a, b) => rule.lossOf(a) - rule.lossOf(b))
}

/**
 * Yields the items that tie for best, the simplest first. It is lazy because tolerances can be costly, and most
 * callers need only the first item.
 */
function* eachTiedForBest<Item>(items: Item[], rule: TieRule<Item>): Generator<Item, undefined> {
  const byLoss = sortByLoss(items, rule)
  for (const item of byLoss.toSorted(rule.compareSimplicity)) {
    if (tiesWith(byLoss[0], item, rule)) yield item
  }
}

/** The best item and all that tie with it, the simplest first. */
export function tiedForBest<Item>(items: Item[], rule: TieRule<Item>): Item[] {
  return [...eachTiedForBest(items, rule)]
}

/** The simplest of the items that tie for best. */
export function pickWinner<Item>(items: Item[], rule: TieRule<Item>): Item | undefined {
  return eachTiedForBest(items, rule).next().value
}
