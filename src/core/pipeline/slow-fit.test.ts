import { expect, test } from 'vitest'
import { defaultSettings, type FitSettings } from '../settings/settings'
import { allRows, type Table } from '../table/table'
import { readTarget } from '../tasks/tasks'
import { durationsOf } from './slow-fit'
import { prepareTraining } from './training'

const rowCount = 3000
const table: Table = {
  rowCount,
  columns: [
    { name: 'x', type: 'number', values: Float64Array.from(allRows(rowCount), Math.sin) },
    { name: 'y', type: 'category', levels: ['a', 'b'], codes: allRows(rowCount).map((row) => row % 2) }
  ]
}

/** Estimates the durations of a model whose solver takes 100 s. */
function durations(change: Partial<FitSettings>) {
  const settings = { ...defaultSettings, target: 'y', features: ['x'], ...change }
  return durationsOf(
    prepareTraining(table, readTarget(table, settings), allRows(rowCount), settings),
    settings,
    100
  )
}

test('the estimate counts the folds, and in each of them the calibration', () => {
  expect(durations({ folds: 0 }).foldSeconds).toBe(0)
  const plain = durations({})
  const calibrated = durations({ probability: true })
  expect(plain.seconds).toBeCloseTo(100)
  expect(plain.foldSeconds).toBeCloseTo(5 * 0.7 * 64)
  expect(calibrated.seconds).toBeCloseTo(100 + plain.foldSeconds)
  expect(calibrated.foldSeconds).toBeCloseTo(5 * 0.64 * calibrated.seconds, 1)
})

test('learnt scales cost as much in each fold as in the model', () => {
  const plain = durations({})
  const scaled = durations({ scaleRounds: 3 })
  expect(scaled.seconds).toBeGreaterThan(plain.seconds)
  expect(scaled.foldSeconds - plain.foldSeconds).toBeCloseTo(5 * (scaled.seconds - plain.seconds), 6)
})

test('a time limit bounds each fit', () => {
  const { seconds, foldSeconds } = durations({ timeLimitSeconds: 10 })
  expect(seconds).toBeCloseTo(10)
  expect(foldSeconds).toBeLessThan(50)
})
