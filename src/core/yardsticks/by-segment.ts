// A model's scores by segment, beside those of the yardsticks on the same rows.
import { joinFolds, type OutOfFold, partsOf } from '../evaluate/cross-validation'
import type { Measures, TestSet } from '../evaluate/evaluation'
import { type PairedTest, testOnFolds, testOnHoldout } from '../evaluate/paired-tests'
import { FEWEST_SEGMENT_ROWS, measureSegment, partOf, servedWorse } from '../evaluate/segments'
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
  /** Null where its rows do not define the goal. */
  scores: Measures | null
  /** The other segments' score, if this one is served clearly worse. */
  worseThan: number | null
  /** Each one's score in the goal. `p` is that of its difference from the model's, multiplied by the number of segments tested. */
  yardsticks: Partial<Record<YardstickName, { score: number; p: number | null }>>
}

/** Plain JSON. docs/reference/json.md describes it. */
export interface Segments {
  column: string
  testSet: TestSet
  goal: Goal
  segments: Segment[]
}

export interface SegmentRequest {
  tested: TestPredictions
  dependence: Dependence
  /** Null for held-out rows. */
  outOfFold: OutOfFold | null
  goal: Goal
  names: string[]
  /** A table row's place among the names. */
  segmentOf(row: number): number
  /** Each split's tested rows. */
  yardsticks: Partial<Record<YardstickName, TestPredictions[]>>
}

/** The folds as if only the rows of one segment had been there. */
function foldsWithin(
  { folds }: OutOfFold,
  parts: TestPredictions[],
  isMember: (row: number) => boolean
): OutOfFold {
  return joinFolds(
    folds.flatMap((fold, place) => {
      const { rows } = parts[place]
      const positions = allRows(rows.length).filter((at) => isMember(rows[at]))
      const trainingRows = (fold.trainingRows * positions.length) / rows.length
      return positions.length > 0
        ? [{ ...fold, trainingRows, tested: takePredictions(parts[place], positions) }]
        : []
    })
  )
}

/** Those that have rows, in the order of their names. */
export async function scoreSegments(request: SegmentRequest, work: Work): Promise<Segment[]> {
  const { tested, dependence, outOfFold, goal, names, segmentOf } = request
  const members = [...Map.groupBy(tested.rows.keys(), (at) => segmentOf(tested.rows[at]))].sort(
    ([a], [b]) => a - b
  )
  const rivals = yardstickNames.flatMap((name) => {
    const parts = request.yardsticks[name]
    return parts ? [{ name, parts, all: joinPredictions(parts) }] : []
  })
  const tests = members.filter(([, own]) => own.length >= FEWEST_SEGMENT_ROWS).length
  const segments: Segment[] = []
  for (const [segment, own] of members) {
    const share = stage(work, segments.length / members.length, (segments.length + 1) / members.length)
    share.report({ message: 'Scoring the segments', fraction: 0 })
    await share.checkpoint()
    const positions = Int32Array.from(own)
    const part = partOf(tested, dependence, positions)
    const scores = measureSegment(part.tested, goal, part.dependence)
    const yardsticks: Segment['yardsticks'] = {}
    for (const { name, parts, all } of scores ? rivals : []) {
      const theirs = takePredictions(all, positions)
      const test = async (): Promise<PairedTest | null> => {
        if (!outOfFold) return testOnHoldout(part.tested, theirs, goal, part.dependence, share)
        const [first, second] = [partsOf(outOfFold), parts].map((each) =>
          foldsWithin(outOfFold, each, (row) => segmentOf(row) === segment)
        )
        return testOnFolds(first, second, goal)
      }
      const score = metrics[goal].of(theirs)
      const outcome = own.length >= FEWEST_SEGMENT_ROWS ? await test() : null
      if (score !== null)
        yardsticks[name] = { score, p: outcome?.metric === goal ? Math.min(1, tests * outcome.p) : null }
    }
    segments.push({ name: names[segment], rows: own.length, scores, worseThan: null, yardsticks })
  }
  const others = servedWorse(
    segments.map(({ scores }) => scores),
    goal
  )
  return segments.map((segment, place) => ({ ...segment, worseThan: others[place] }))
}
