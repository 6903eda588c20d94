import { expect, test } from 'vitest'
import { measureSegment, findWeakSegments } from '#core/evaluate/segments'
import { numberTestPredictions, twoClasses } from '#core/evaluate/testing/test-predictions'
import { independent } from '#core/numeric/intervals'
import { seededRandom } from '#core/numeric/random'
import { fit, tableOf } from '#core/pipeline/testing/tables'
import type { FitSettings } from '#core/settings/settings'
import { localEngine } from '#core/svm/parallel/local-engine'
import { columnNamed } from '#core/table/table'
import type { Goal } from '#core/tasks/metrics'
import { unattended } from '#core/work'
import { segmentTable, segmentWarnings } from '#presentation/segments'
import { Evaluator } from './evaluate'
import { measureSegments } from './segments'

const random = seededRandom(3)
const each = <Value>(length: number, make: (row: number) => Value) =>
  Array.from({ length }, (_, row) => make(row))

/** The class follows x, except in the north, where it is a toss. In the west it follows x's size, which no line can. */
const x = each(1500, () => 2 * random() - 1)
const region = each(1500, (row) => ['east', 'north', 'south', 'west', null][row % 5])
const table = tableOf({
  x,
  region,
  west: region.map((name) => (name === 'west' ? 1 : 0)),
  y: x.map((value, row) =>
    (region[row] === 'north' ? random() < 0.5 : region[row] === 'west' ? Math.abs(value) > 0.5 : value > 0)
      ? 'yes'
      : 'no'
  )
})

async function segmentsBy(name: string, settings: Partial<FitSettings>, withYardsticks = false) {
  const model = await fit(table, 'y', { features: ['x', 'west'], cost: 30, ...settings })
  const evaluator = new Evaluator(table, model, localEngine, unattended)
  const testSet = settings.holdout ? 'holdout' : 'crossValidation'
  const column = columnNamed(table, name)
  const found = await measureSegments(evaluator, { column, testSet, withYardsticks }, unattended)
  return {
    found: found!,
    tested: (await evaluator.testPredictions(testSet))! as ReturnType<typeof twoClasses>
  }
}

test.each([{ holdout: 0.4 }, { folds: 5 }])(
  'the weak segment is pointed out, and the yardstick that fails in one (%o)',
  async (settings) => {
    const { found, tested } = await segmentsBy('region', settings, true)
    expect(found.segments.map(({ name }) => name)).toEqual(['east', 'north', 'south', 'west', '(missing)'])
    const north = [...tested.rows.keys()].filter((at) => region[tested.rows[at]] === 'north')
    const right = north.filter((at) => tested.labels[at] === tested.actual[at]).length
    expect(found.segments[1]).toMatchObject({
      rows: north.length,
      scores: { accuracy: right / north.length }
    })
    expect(segmentWarnings(found)).toEqual([expect.stringMatching(/is “north”.*not clearly better/)])
    const { headings, rows } = segmentTable(found)
    const linear = rows.map(({ cells }) => cells[headings.indexOf('Logistic regression')])
    expect([linear[1], linear[3]]).toEqual([expect.stringMatching(/^\d/), expect.stringMatching(/^worse/)])
  }
)

test('numbers are parted by value or in quarters, and one class has no ROC area', async () => {
  const names = async (column: string) =>
    (await segmentsBy(column, { holdout: 0.3 })).found.segments.map(({ name }) => name)
  expect(await names('west')).toEqual(['0', '1'])
  expect((await names('x')).join()).toMatch(/^up to −0\.\d+,.* to .*,.* to .*,over 0\.\d+$/)
  const { found } = await segmentsBy('y', { holdout: 0.3, goal: 'rocAuc' })
  expect(found.segments.map(({ scores }) => scores)).toEqual([null, null])
})

test.each<Goal>(['accuracy', 'balancedAccuracy', 'f1', 'rocAuc', 'rmse'])(
  'segments that are served alike raise few false alarms in %s',
  (goal) => {
    const sample = (rows: number) => {
      const actual = each(rows, () => (random() < 0.25 ? 1 : 0))
      const scores = actual.map((label) => label - 1.6 + random() + random())
      const errors = each(rows, () => Math.log(random()) * Math.sign(random() - 0.5))
      return goal === 'rmse'
        ? numberTestPredictions(
            each(rows, () => 0),
            errors
          )
        : twoClasses(actual, scores)
    }
    const alarms = each(60, () =>
      findWeakSegments(
        each(12, (segment) => measureSegment(sample(20 + 15 * segment), goal, independent)),
        goal
      ).some((others) => others !== null)
    )
    expect(alarms.filter(Boolean).length).toBeLessThanOrEqual(4)
  }
)
