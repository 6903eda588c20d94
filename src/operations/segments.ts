import type { TestSet } from '#core/evaluate/evaluation'
import { bySegment } from '#core/explore/groupings'
import { goalOf, shapeOf } from '#core/settings/goal'
import { tuningEffect } from '#core/settings/tuned'
import type { Column } from '#core/table/table'
import { stage, type Work } from '#core/work'
import { scoreSegments, type SegmentRequest, type Segments } from '#core/yardsticks/by-segment'
import { yardstickNames } from '#core/yardsticks/yardsticks'
import { groupNames } from '#presentation/explore'
import type { Evaluator } from './evaluate'
import { type KeepYardstick, predictByYardstick, yardstickTestSet } from './yardsticks'

/** With `keep`, the yardsticks are scored too, if these are their rows. Null where that test gave no rows. */
export async function measureSegments(
  evaluator: Evaluator,
  column: Column,
  testSet: TestSet,
  work: Work,
  keep?: KeepYardstick
): Promise<Segments | null> {
  const { target, settings } = evaluator.plan
  const tested = await evaluator.tested(testSet)
  if (!tested) return null
  const outOfFold = testSet === 'holdout' ? null : await evaluator.outOfFold()
  const yardsticks: SegmentRequest['yardsticks'] = {}
  if (keep && testSet === (await yardstickTestSet(evaluator)))
    for (const name of yardstickNames)
      yardsticks[name] = (await predictByYardstick(name, evaluator, stage(work, 0, 0), keep)) ?? undefined
  // From all rows, so that the held-out rows and the folds have the same segments.
  const { labels, groupOf } = bySegment(column, target.rows)
  const goal = goalOf(settings, shapeOf(target))
  const request = {
    tested,
    outOfFold,
    goal,
    yardsticks,
    dependence: await evaluator.dependence(testSet, tested),
    names: [...groupNames(labels, column), '(gap)'],
    segmentOf: (row: number) => (groupOf(row) < 0 ? labels.count : groupOf(row))
  }
  const context = {
    estimate: tuningEffect(settings)?.[testSet] ?? 'unseen',
    beforeRefit: settings.refit
  } as const
  const segments = (await scoreSegments(request, work)).map(({ scores, ...segment }) => ({
    ...segment,
    scores: scores && { ...scores, ...context }
  }))
  return { column: column.name, testSet, goal, segments }
}
