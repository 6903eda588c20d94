// Detects classes that differ in size and overlap. The hinge loss then tends to give up on the smaller ones.
import { sumOf } from '../numeric/statistics'
import { rankByRelevance } from '../relevance/relevance'
import { stratifiedSample } from '../splits/split'
import { type ClassTarget, countByClass, MIN_CLASS_ROWS } from '../tasks/target'
import { unreported, type Work } from '../work'
import type { TrainingSample } from './training-sample'

/** The classes are uneven if one has less than this share of the average class size. */
const UNEVEN_SHARE = 0.86
/** That class must also be below the average size by this many standard errors. */
const UNEVEN_STANDARD_ERRORS = 3
/** The classes overlap if the highest relevance of any feature is below this value. */
const OVERLAP_RELEVANCE = 0.5
const ROWS_FOR_RELEVANCE = 2000

/** True if some class is significantly smaller than the average class. */
function areUneven(counts: number[]): boolean {
  const evenCount = sumOf(counts) / counts.length
  const standardError = Math.sqrt(evenCount * (1 - 1 / counts.length))
  const limit = Math.min(UNEVEN_SHARE * evenCount, evenCount - UNEVEN_STANDARD_ERRORS * standardError)
  return counts.some((count) => count >= MIN_CLASS_ROWS && count < limit)
}

/** True if no single feature comes close to separating the classes. */
async function overlap({ table, target, rows, features }: TrainingSample, work: Work): Promise<boolean> {
  const sample = stratifiedSample(target, rows, ROWS_FOR_RELEVANCE, 0)
  const { columns } = await rankByRelevance(features, { table, target, rows: sample }, unreported(work))
  return (columns.at(0)?.relevance ?? 0) < OVERLAP_RELEVANCE
}

/** The sizes are counted in all the target's rows, and the overlap is judged on the sample of training rows. */
export async function areUnevenAndOverlapping(
  target: ClassTarget,
  sample: TrainingSample,
  work: Work
): Promise<boolean> {
  return areUneven(countByClass(target, target.rows)) && (await overlap(sample, work))
}
