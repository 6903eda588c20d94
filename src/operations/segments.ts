import type { TestSet } from '#core/evaluate/evaluation'
import { groupBySegment } from '#core/explore/groupings'
import { goalOf, targetShapeOf } from '#core/settings/goal'
import { tuningEffect } from '#core/settings/tuned'
import type { Column } from '#core/table/table'
import { stage, type Work } from '#core/work'
import { scoreSegments, type SegmentRequest, type Segments } from '#core/yardsticks/by-segment'
import { yardstickNames } from '#core/yardsticks/yardsticks'
import { groupNames } from '#presentation/explore'
import type { Evaluator } from './evaluate'
import { predictByYardstick, yardstickTestSet } from './yardsticks'

interface SegmentOptions {
  column: Column
  testSet: TestSet
  /** Also measures the yardsticks in each segment. Ignored unless `testSet` is the one that yardsticks use. */
  withYardsticks?: boolean
}

/** Measures a model within each segment of a column. Returns null if the test set has no rows. */
export async function measureSegments(
  evaluator: Evaluator,
  { column, testSet, withYardsticks = false }: SegmentOptions,
  work: Work
): Promise<Segments | null> {
  const { target, settings } = evaluator.plan
  const tested = await evaluator.testPredictions(testSet)
  if (!tested) return null
  const outOfFold = testSet === 'holdout' ? null : await evaluator.outOfFold()

  const yardsticks: SegmentRequest['yardsticks'] = {}
  if (withYardsticks && testSet === (await yardstickTestSet(evaluator))) {
    for (const name of yardstickNames)
      yardsticks[name] = (await predictByYardstick(name, evaluator, stage(work, 0, 0))) ?? undefined
  }

  // The segments are made from all rows, so that the held-out rows and the folds have the same ones.
  const { labels, groupOf } = groupBySegment(column, target.rows)
  const missingSegment = labels.count
  const goal = goalOf(settings, targetShapeOf(target))
  const request: SegmentRequest = {
    tested,
    outOfFold,
    goal,
    yardsticks,
    dependence: await evaluator.dependence(testSet, tested),
    names: [...groupNames(labels, column), '(missing)'],
    segmentOf: (row) => (groupOf(row) < 0 ? missingSegment : groupOf(row))
  }
  const caveats = {
    estimate: tuningEffect(settings)?.[testSet] ?? 'unseen',
    beforeRefit: settings.refit
  } as const
  const segments = (await scoreSegments(request, work)).map(({ scores, ...segment }) => ({
    ...segment,
    scores: scores && { ...scores, ...caveats }
  }))
  return { column: column.name, testSet, goal, segments }
}
