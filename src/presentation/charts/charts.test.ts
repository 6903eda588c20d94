import { expect, test } from 'vitest'
import type { ClassCurves } from '#core/evaluate/curves'
import type { Action, Worth } from '#core/evaluate/worth'
import { curveCharts } from './curves'
import { importanceChart } from './features'
import { gainChart } from './gain'
import { bandStyle } from './styles'

const palette = ['#000000', '#111111', '#222222', '#333333', '#444444', '#555555']
const context = { target: 'churn', classes: ['no', 'yes'], rows: '50 held-out rows', palette }
const curves: ClassCurves = {
  task: 'classify',
  name: 'yes',
  share: 0.2,
  roc: [],
  rocAuc: 0.9,
  precisionRecall: [],
  averagePrecision: 0.7,
  calibration: [{ rows: 50, predicted: 0.25, observed: 0.2, interval: [0.1, 0.3] }]
}

test('one model’s curves have the name and colour of their class, and error bars', () => {
  const [roc, precisionRecall, calibration] = curveCharts([{ curves }], context)
  expect(roc.lines).toMatchObject([{ label: 'yes · area 0.900', colour: palette[1] }])
  expect(precisionRecall.referenceLines?.[0].points.map(({ y }) => y)).toEqual([0.2, 0.2])
  expect(calibration.lines[0].intervals).toBe('errorBars')
})

test('compared models keep their own styles, and only those with probabilities are calibrated', () => {
  const first = { curves: { ...curves, calibration: null }, model: { name: 'A', index: 0 } }
  const third = { curves, model: { name: 'C', index: 2 } }
  const [roc, , calibration] = curveCharts([first, third], context)
  expect(roc.lines.map(({ colour }) => colour)).toEqual([palette[0], palette[2]])
  expect(calibration.lines).toMatchObject([{ label: 'C', colour: palette[2] }])
  expect(curveCharts([first], context)).toHaveLength(2)
})

test('the gain chart marks the plan and the capacity, and stops soon after the loss dwarfs the gain', () => {
  const curve = [0, 100, 50, -150, -300, -900].map((value, step): Action => {
    const gain: Action['reached'] = { value, interval: [value - 10, value + 10], atRandom: -step }
    return { rows: 10 * step, reached: gain, gain }
  })
  const plan = { ...curve[1], bestRows: 10, threshold: null, heldOut: null }
  const worth: Worth = { population: 50, rows: 50, rate: 0.2, optimistic: false, deciles: [], curve, plan }
  const { x, lines } = gainChart(worth, { positive: 'yes', capacity: 20, palette })
  expect(x.max).toBe(40)
  expect(lines.map(({ label }) => label)).toEqual(['model', 'this plan', 'capacity'])
  expect(lines[1].points).toMatchObject([{ x: 10, y: 100 }])
})

test('the importance of a share is in points, and the caption says which rows were shuffled', () => {
  const features = [{ name: 'a', loss: 0.25, spread: 0.5 }]
  const { bars, caption } = importanceChart(
    {
      metric: 'accuracy',
      score: 0.9,
      rows: 30,
      unseenRows: 30,
      shuffles: 5,
      unmeasured: 0,
      features,
      folds: null
    },
    { bar: palette[0], whisker: palette[1] }
  )
  expect(bars).toMatchObject([{ value: 25, spread: 50, valueText: '25 points' }])
  expect(caption).toBe('On 30 held-out rows. Unshuffled accuracy: 90.0%.')
})

test('bands run from the first colour of the ramp to its last', () => {
  expect([0, 8].map((band) => bandStyle(palette, band, 9).colour)).toEqual([palette[0], palette[4]])
  expect(bandStyle(palette, 0, 1).colour).toBe(palette[0])
})
