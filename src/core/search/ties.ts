// The tie rule of both searches: all that comes within a tolerance of the least loss is tied, and the simplest of it wins.

export interface TieRule<Item> {
  /** Lower is better. */
  lossOf(item: Item): number
  /** How much more loss than `best` the `other` may have, and still tie with it. */
  tolerance(best: Item, other: Item): number
  /** Negative if the first is the simpler. */
  compareSimplicity(first: Item, second: Item): number
}

/** True if `other` is behind `best` by no more than the tolerance, or is ahead of it. */
export function tiesWith<Item>(best: Item, other: Item, rule: TieRule<Item>): boolean {
  return rule.lossOf(other) - rule.lossOf(best) <= rule.tolerance(best, other)
}

export function sortByLoss<Item>(items: Item[], rule: TieRule<Item>): Item[] {
  return items.toSorted((a, b) => rule.lossOf(a) - rule.lossOf(b))
}

/** Yields the simplest first. It is lazy because a tolerance can be costly, and most callers need only the first. */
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
