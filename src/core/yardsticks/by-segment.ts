// Computes a model's metrics for each segment of the test rows, and compares them with the yardsticks' metrics.
import { joinFolds, type OutOfFold, predictionsByFold } from '../evaluate/cross-validation'
import type { TestMetrics, TestSet } from '../evaluate/evaluation'
import { type PairedTest, testOnFolds, testOnHoldout } from '../evaluate/paired-tests'
import { MIN_SEGMENT_ROWS, measureSegment, takeTestedRows, findWeakSegments } from '../evaluate/segments'
import type { Dependence } from '../numeric/intervals'
import { allRows } from '../table/table'
import { type Goal, metrics } from '../tasks/metrics'
import { joinPredictions, takePredictions } from '../tasks/predictions'
import type { TestPredictions } from '../tasks/test-predictions'
import { stage, type Work } from '../work'
import { type YardstickName, yardstickNames } from './yardsticks'

export interface Segment {
  name: string
  rows: number
  /** The model's metrics, or null if the goal is not defined on the segment's rows. */
  scores: TestMetrics | null
  /** The goal's metric in the other segments if this segment is significantly worse, and otherwise null. */
  worseThan: number | null
  /** Each yardstick's metric value, and the Bonferroni-corrected p-value of its difference from the model. */
  yardsticks: Partial<Record<YardstickName, { score: number; p: number | null }>>
}

/** The result for all segments of one column. Plain JSON, described in docs/reference/json.md. */
export interface Segments {
  column: string
  testSet: TestSet
  goal: Goal
  segments: Segment[]
}

export interface SegmentRequest {
  tested: TestPredictions
  dependence: Dependence
  /** The folds that the predictions come from, or null for held-out rows. */
  outOfFold: OutOfFold | null
  goal: Goal
  /** The segments' names. */
  names: string[]
  /** Returns the index in `names` of a table row's segment. */
  segmentOf(row: number): number
  /** Each yardstick's predictions for each split. */
  yardsticks: Partial<Record<YardstickName, TestPredictions[]>>
}

interface YardstickPredictions {
  name: YardstickName
  byFold: TestPredictions[]
  pooled: TestPredictions
}

interface SegmentRows {
  segment: number
  /** The positions of the segment's rows among all the test rows. */
  positions: Int32Array
}

/** Returns the folds with `byFold` as their predictions, restricted to the rows of one segment. */
function foldsWithin(
  { folds }: OutOfFold,
  byFold: TestPredictions[],
  isMember: (row: number) => boolean
): OutOfFold {
  const reduced = folds.flatMap((fold, index) => {
    const { rows } = byFold[index]
    const positions = allRows(rows.length).filter((position) => isMember(rows[position]))
    if (positions.length === 0) return []
    const trainingRows = (fold.trainingRows * positions.length) / rows.length
    return [{ ...fold, trainingRows, tested: takePredictions(byFold[index], positions) }]
  })
  return joinFolds(reduced)
}

function groupBySegment({ tested, segmentOf }: SegmentRequest): SegmentRows[] {
  const groups = Map.groupBy(tested.rows.keys(), (position) => segmentOf(tested.rows[position]))
  return Array.from(groups, ([segment, positions]) => ({
    segment,
    positions: Int32Array.from(positions)
  })).sort((a, b) => a.segment - b.segment)
}

/**
 * Measures the model and the yardsticks in one segment. `testCount` is the number of segments large enough for a
 * significance test.
 */
async function measureOneSegment(
  request: SegmentRequest,
  { segment, positions }: SegmentRows,
  { yardsticks, testCount }: { yardsticks: YardstickPredictions[]; testCount: number },
  work: Work
): Promise<Segment> {
  const { outOfFold, goal, names, segmentOf } = request
  const { tested, dependence } = takeTestedRows(request.tested, request.dependence, positions)
  const scores = measureSegment(tested, goal, dependence)
  const result: Segment = {
    name: names[segment],
    rows: positions.length,
    scores,
    worseThan: null,
    yardsticks: {}
  }
  if (!scores) return result

  async function testAgainst(
    inSegment: TestPredictions,
    byFold: TestPredictions[]
  ): Promise<PairedTest | null> {
    if (positions.length < MIN_SEGMENT_ROWS) return null
    if (!outOfFold) return testOnHoldout([tested, inSegment], goal, dependence, work)
    const isMember = (row: number): boolean => segmentOf(row) === segment
    const modelFolds = foldsWithin(outOfFold, predictionsByFold(outOfFold), isMember)
    return testOnFolds(modelFolds, foldsWithin(outOfFold, byFold, isMember), goal)
  }

  for (const { name, byFold, pooled } of yardsticks) {
    const inSegment = takePredictions(pooled, positions)
    const metricValue = metrics[goal].compute(inSegment)
    if (metricValue === null) continue
    const test = await testAgainst(inSegment, byFold)
    // Multiplying by the number of tests is Bonferroni's correction.
    result.yardsticks[name] = {
      score: metricValue,
      p: test?.metric === goal ? Math.min(1, testCount * test.p) : null
    }
  }
  return result
}

/** Measures each segment that has test rows, in the order of `request.names`. */
export async function scoreSegments(request: SegmentRequest, work: Work): Promise<Segment[]> {
  const groups = groupBySegment(request)
  const yardsticks = yardstickNames.flatMap((name) => {
    const byFold = request.yardsticks[name]
    return byFold ? [{ name, byFold, pooled: joinPredictions(byFold) }] : []
  })
  const testCount = groups.filter(({ positions }) => positions.length >= MIN_SEGMENT_ROWS).length
  const segments: Segment[] = []
  for (const [index, group] of groups.entries()) {
    const segmentWork = stage(work, index / groups.length, (index + 1) / groups.length)
    segmentWork.report({ message: 'Scoring the segments', fraction: 0 })
    await segmentWork.checkpoint()
    segments.push(await measureOneSegment(request, group, { yardsticks, testCount }, segmentWork))
  }
  const measures = segments.map(({ scores }) => scores)
  const worseThan = findWeakSegments(measures, request.goal)
  return segments.map((segment, index) => ({ ...segment, worseThan: worseThan[index] }))
}
