import { describe, expect, it } from 'vitest'
import { cancelled } from '#core/errors'
import { encodeRecords } from '#core/features/encode'
import { seededRandom } from '#core/numeric/random'
import { columnOf, sampleTable } from '#core/pipeline/testing/tables'
import { kernelKinds } from '#core/svm/kernel'
import { nodesOf } from '#core/view/contour'
import { cutScore } from '#core/view/decision'
import type { Picture } from '#core/view/picture'
import { scorePlane, scoresAt } from '#core/view/plane'
import { gridFor, planeShapes } from '#core/view/plane-shapes'
import { componentsOf } from '#core/view/principal-plane'
import { twoClassShapes } from '#core/view/score-shapes'
import type { ScoredSample } from '#core/view/scored-sample'
import { sliceRecord } from '#core/view/slice'
import { unattended } from '#core/work'
import { featuresView } from './features-view'
import { principalView } from './principal-view'
import {
  fillAt,
  pictureOf,
  plainOutcome,
  plainScores,
  pointsOn,
  requestFor,
  sampleFor
} from './testing/pictures'

/** Returns a function that gives the prepared row which a position on the picture stands for. */
async function rowsOf(sample: ScoredSample, choices: object) {
  const request = requestFor(choices)
  if (request.view === 'principal') {
    const { mean, directions } = await componentsOf(sample, unattended)
    return (x: number, y: number) =>
      mean.map((centre, at) => centre + x * directions[0][at] + y * directions[1][at])
  }
  const { preparation } = sample.model
  const held = sliceRecord(sample, request.slice)
  return (x: number, y: number) => {
    const record = preparation.features.map((feature, at) => {
      const place = feature.name === request.x ? x : feature.name === request.y ? y : undefined
      return place === undefined
        ? held[at]
        : feature.type === 'category'
          ? feature.levels[Math.round(place)]
          : place
    })
    return encodeRecords(preparation, [record]).values
  }
}

function scatter({ x, y }: Picture, count = 300) {
  const random = seededRandom(3)
  const within = ([from, to]: number[]) => from + random() * (to - from)
  return Array.from({ length: count }, () => [within(x.range), within(y.range)])
}

const numbers = { x: 'bill_length_mm', y: 'body_mass_g' }
const views = [
  numbers,
  {
    ...numbers,
    slice: { through: [200], moved: [['bill_depth_mm', 20]] },
    viewport: { x: [40, 41], y: [3000, 9000] }
  },
  { x: 'island', y: 'bill_length_mm' },
  { x: 'bill_length_mm', y: null },
  { view: 'principal' }
]

describe.each(['sex', 'species', 'flipper_length_mm'])('a grid for %s', (target) => {
  it.each(kernelKinds)('has the model’s own scores in every view, with the %s kernel', async (kernel) => {
    const sample = await sampleFor('penguins', target, { kernel, holdout: 0.2 })
    for (const choices of views) {
      const request = requestFor(choices)
      const { frame } =
        request.view === 'principal'
          ? await principalView(sample, request, unattended)
          : featuresView(sample, request)
      const nodes = nodesOf(gridFor(frame, 0.05))
      const rowAt = await rowsOf(sample, choices)
      const found: number[] = []
      await scorePlane(frame.plane, nodes, unattended, (scores) => found.push(...scores))
      const expected = [...nodes.x].flatMap((x, at) => [...plainScores(sample.model, rowAt(x, nodes.y[at]))])
      expect(found).toHaveLength(expected.length)
      expect(Math.max(...expected.map((score, at) => Math.abs(score - found[at])))).toBeLessThan(2e-4)
    }
  })
})

it.each([0.05, 1, 30])(
  'refining a coarse grid finds the contours of the whole fine one, at γ = %d',
  async (gamma) => {
    const sample = await sampleFor('penguins', 'sex', {
      features: Object.values(numbers),
      gamma,
      cost: 100
    })
    const { frame } = featuresView(sample, requestFor(numbers))
    const grid = gridFor(frame)
    const whole = twoClassShapes({ ...grid, scores: await scoresAt(frame.plane, nodesOf(grid), unattended) })
    expect(await planeShapes(sample.model, frame, unattended)).toEqual(whole)
  }
)

describe('regions', () => {
  it.each([
    ['sex', {}],
    ['sex', { threshold: 0.6 }],
    ['sex', { probability: true, threshold: 0.9 }],
    ['species', {}],
    ['species', { probability: true }]
  ])('have the colour of the prediction for %s with %o', async (target, settings) => {
    const sample = await sampleFor('penguins', target, settings)
    for (const choices of [numbers, ...views.slice(2)]) {
      const picture = await pictureOf(sample, choices)
      const rowAt = await rowsOf(sample, choices)
      const strays = scatter(picture).filter(
        ([x, y]) => fillAt(picture.shapes, x, y)?.group !== plainOutcome(sample.model, rowAt(x, y))
      )
      expect(strays.length).toBeLessThanOrEqual(1)
    }
  })

  it('part along the real decision, with margins at ±1', async () => {
    const sample = await sampleFor('penguins', 'sex', { probability: true, threshold: 0.8 })
    const { shapes, key } = await pictureOf(sample, numbers)
    const rowAt = await rowsOf(sample, numbers)
    const scoresOn = (kind: 'boundary' | 'margin') =>
      pointsOn(shapes, kind).map(([x, y]) => plainScores(sample.model, rowAt(x, y))[0])
    const cut = cutScore(sample.model)
    expect(cut).toBeGreaterThan(0.2)
    expect(key.boundary).toBe('boundary (probability 0.8)')
    expect(Math.min(scoresOn('boundary').length, scoresOn('margin').length)).toBeGreaterThan(50)
    for (const score of scoresOn('boundary')) expect(score).toBeCloseTo(cut, 2)
    for (const score of scoresOn('margin')) expect(Math.abs(score)).toBeCloseTo(1, 2)
  })

  it('show the worked example’s line and its three support vectors', async () => {
    const table = sampleTable('iris-sepals')
    const [x, y, target] = table.columns.map(({ name }) => name)
    const { shapes, points } = await pictureOf(
      await sampleFor(table, target, { kernel: 'linear', cost: 1000, scale: 'none' }),
      { x, y }
    )
    expect(pointsOn(shapes, 'boundary').length).toBeGreaterThan(50)
    for (const [across, up] of pointsOn(shapes, 'boundary'))
      expect((10 / 3) * across - 5 * up - 2).toBeCloseTo(0, 2)
    expect([...points.rows.filter((_, at) => points.ringed[at])].map((row) => row + 1)).toEqual([4, 6, 22])
  })

  it('give a chosen pair its own machine’s lines and vectors', async () => {
    const sample = await sampleFor('penguins', 'species')
    const choices = { ...numbers, pair: ['Gentoo', 'Adelie'] }
    const { shapes, points } = await pictureOf(sample, choices)
    const rowAt = await rowsOf(sample, choices)
    expect(pointsOn(shapes, 'boundary').length).toBeGreaterThan(50)
    for (const [x, y] of pointsOn(shapes, 'boundary'))
      expect(plainScores(sample.model, rowAt(x, y))[1]).toBeCloseTo(0, 2)
    expect(points.ringed.filter(Boolean)).toHaveLength(sample.model.svm.machines[1].vectors.length)
  })
})

describe('regression', () => {
  it('draws the curve in the target’s units, within its ε tube', async () => {
    const sample = await sampleFor('penguins', 'body_mass_g', {
      features: ['flipper_length_mm'],
      epsilon: 0.25
    })
    const choices = { x: 'flipper_length_mm' }
    const { shapes } = await pictureOf(sample, choices)
    const rowAt = await rowsOf(sample, choices)
    const misses = (kind: 'boundary' | 'margin') =>
      pointsOn(shapes, kind).map(([x, y]) => Math.abs(y - plainOutcome(sample.model, rowAt(x, y))))
    expect(misses('margin')).toHaveLength(2 * misses('boundary').length)
    expect(Math.max(...misses('boundary'))).toBeLessThan(0.2)
    // The masses' deviation is 800.8 g.
    for (const miss of misses('margin')) expect(miss).toBeCloseTo(0.25 * 800.8, 0)
  })

  it('colours a map by the band of the prediction', async () => {
    const sample = await sampleFor('penguins', 'flipper_length_mm')
    const picture = await pictureOf(sample, numbers)
    const rowAt = await rowsOf(sample, numbers)
    for (const [x, y] of scatter(picture)) {
      const name = picture.groups.names[fillAt(picture.shapes, x, y)!.group]
      const [from, to] = name.replace('under', '0 to').replace('and over', 'to 999').split(' to ').map(Number)
      const predicted = plainOutcome(sample.model, rowAt(x, y))
      expect(predicted).toBeGreaterThan(from - 0.05)
      expect(predicted).toBeLessThan(to + 0.05)
    }
  })
})

describe('a slice', () => {
  it('marks an error by the row’s own prediction, not by the colour behind it', async () => {
    const sample = await sampleFor('penguins', 'sex', { holdout: 0.2 })
    const { points, shapes } = await pictureOf(sample, { x: 'year', y: 'flipper_length_mm' })
    const { values, columns } = sample.matrix
    const wrong = [...points.groups].map((group, at) =>
      group === plainOutcome(sample.model, values.subarray(at * columns, (at + 1) * columns)) ? 0 : 1
    )
    expect([...points.crossed]).toEqual(wrong)
    expect(
      wrong.filter(
        (isWrong, at) => !isWrong && fillAt(shapes, points.x[at], points.y[at])?.group !== points.groups[at]
      ).length
    ).toBeGreaterThan(20)
    expect([...points.rows.filter((_, at) => points.hollow[at])]).toEqual([...sample.model.data.holdoutRows])
  })

  it('passes through a row, says so, and fades the rows far from it', async () => {
    const sample = await sampleFor('penguins', 'species', {
      features: ['bill_length_mm', 'body_mass_g', 'flipper_length_mm', 'island']
    })
    const { caption, points } = await pictureOf(sample, { ...numbers, slice: { through: [0] } })
    expect(caption).toContain('A slice at the values of row 1: flipper_length_mm = 181, island = Torgersen.')
    expect(points.opacity[0]).toBe(1)
    expect(Math.max(...points.opacity.filter((_, at) => points.groups[at] === 2))).toBeLessThan(0.7)
  })

  it('fades nothing with two features, and takes dates as an axis', async () => {
    const table = sampleTable('iris-sepals')
    const values = Float64Array.from({ length: table.rowCount }, (_, row) => 19_000 + 10 * row)
    table.columns.unshift(
      { name: 'day', type: 'date', hasTime: false, values },
      columnOf(
        'same',
        [...values].map(() => 7)
      )
    )
    const sample = await sampleFor(table, table.columns.at(-1)!.name, { features: ['day', 'same'] })
    const { x, y, points, caption } = await pictureOf(sample, { x: 'day', y: 'same' })
    expect([x.dates, points.x, y.range]).toEqual([true, values, [6.5, 7.5]])
    expect(new Set(points.opacity)).toEqual(new Set([1]))
    expect(caption).toBe('All 38 training rows.')
  })

  it('names a feature that the model lacks', async () => {
    await expect(pictureOf(await sampleFor('iris', 'species'), { x: 'stem' })).rejects.toThrow(
      'does not use “stem”'
    )
  })
})

it('sends a coarse draft of a costly plane first, and hears a cancel after it', async () => {
  const sample = await sampleFor('penguins', 'sex')
  const { frame } = featuresView(sample, requestFor(numbers))
  const costly = { ...frame, plane: { ...frame.plane, cost: 1e6 } }
  const drafts: number[] = []
  const noteDraft = (shapes: Picture['shapes']) => drafts.push(pointsOn(shapes, 'boundary').length)
  const fine = await planeShapes(sample.model, costly, unattended, noteDraft)
  expect(drafts[0]).toBeLessThan(pointsOn(fine, 'boundary').length / 2)
  const checkpoint = async () => {
    if (drafts.length > 1) throw cancelled()
  }
  await expect(planeShapes(sample.model, costly, { ...unattended, checkpoint }, noteDraft)).rejects.toThrow(
    'Cancelled'
  )
})
