import { expect, test } from 'vitest'
import { clearlyImportant } from './clear-importance'

/** Returns the losses that are clearly important, among features that all have this spread. */
function kept(losses: number[], spread: number): number[] {
  const features = losses.map((loss, at) => ({ name: `x${at}`, loss, spread }))
  const importance = {
    metric: 'accuracy',
    score: 0.8,
    rows: 500,
    unseenRows: 500,
    shuffles: 10,
    unmeasured: 0
  } as const
  return clearlyImportant({ ...importance, features }).map(({ loss }) => loss)
}

test('a loss within the shuffles’ own spread is chance', () => {
  expect(kept([0.2, 0.03, 0.015, -0.01], 0.01)).toEqual([0.2, 0.03])
})

test('a sure loss that is trivial beside the total is left out', () => {
  expect(kept([0.3, 0.1, 0.004], 0.0001)).toEqual([0.3, 0.1])
})

test('the best of many features must pass a higher bar than the best of two', () => {
  expect(kept([0.03, 0], 0.01)).toEqual([0.03])
  expect(kept([0.03, ...Array<number>(49).fill(0)], 0.01)).toEqual([])
})

test('many features of equal importance are all kept', () => {
  expect(kept(Array<number>(50).fill(0.02), 0.001)).toHaveLength(50)
})
