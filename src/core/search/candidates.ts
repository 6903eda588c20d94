import type { Candidate } from '../settings/search-record'
import { kernelKinds } from '../svm/kernel'
import { type MetricName, metrics } from '../tasks/metrics'

/** One heat map of C, or of ν, against γ. */
export type Subgrid = Omit<Candidate, 'cost' | 'gamma'>

export interface CandidateResult {
  candidate: Candidate
  /** Why it was tried: in the opening grid, past an edge, or between the best candidate and its neighbours. */
  origin: 'grid' | 'widened' | 'refined'
  /** Over the folds so far, each weighted by its rows. Null before the first, or where no fit gave one. */
  score: number | null
  /** For two classes, the mean ROC area of those folds. */
  ranking: number | null
  /** How many rows and folds it has been tested on. */
  rows: number
  folds: number
  /** The mean over those folds. */
  supportVectors: number
  /** "slow" did not converge in the steps allowed, and "failed" has a `failure`. Neither wins over a sound candidate. */
  flaw: 'slow' | 'failed' | null
  failure: string | null
}

export interface ScoredCandidate extends CandidateResult {
  score: number
}

/** Scores that differ by less than this share are tied: one row in ten thousand. */
const TIE = 1e-4

export function isScored(result: CandidateResult): result is ScoredCandidate {
  return result.score !== null
}

export function inSubgrid(candidate: Subgrid, subgrid: Subgrid): boolean {
  return (
    candidate.kernel === subgrid.kernel &&
    candidate.degree === subgrid.degree &&
    candidate.epsilon === subgrid.epsilon
  )
}

export function sameCandidate(first: Candidate, second: Candidate): boolean {
  return (
    inSubgrid(first, second) &&
    first.cost === second.cost &&
    first.nu === second.nu &&
    first.gamma === second.gamma
  )
}

/** Negative if the first is simpler. A smaller C or γ makes a smoother function, and each can stand in for the other. */
function bySimplicity({ candidate: a }: CandidateResult, { candidate: b }: CandidateResult): number {
  const reach = ({ cost, gamma }: Candidate): number => Number((cost * (gamma ?? 1)).toPrecision(6))
  return (
    kernelKinds.indexOf(a.kernel) - kernelKinds.indexOf(b.kernel) ||
    a.degree - b.degree ||
    b.epsilon - a.epsilon ||
    (b.nu ?? 0) - (a.nu ?? 0) ||
    reach(a) - reach(b) ||
    (a.gamma ?? 0) - (b.gamma ?? 0)
  )
}

/** Those that tie for the largest value. */
function tiedForMost(
  field: ScoredCandidate[],
  valueOf: (result: ScoredCandidate) => number
): ScoredCandidate[] {
  const top = field.reduce((best, result) => Math.max(best, valueOf(result)), -Infinity)
  return field.filter((result) => top - valueOf(result) <= TIE * Math.abs(top))
}

/**
 * The candidates that tie for the lead, the simplest first. With two noisy classes, accuracy hardly moves between a good
 * model and a constant one. So of those within a standard error of the best accuracy, the lead goes to the best ranking.
 */
export function leaders(results: CandidateResult[], metric: MetricName): ScoredCandidate[] {
  const scored = results.filter(isScored)
  const sound = scored.filter(({ flaw }) => flaw === null)
  const field = sound.length > 0 ? sound : scored
  const sign = metrics[metric].higherIsBetter ? 1 : -1
  const best = tiedForMost(field, ({ score }) => sign * score)
  if (metric !== 'accuracy' || field.some(({ ranking }) => ranking === null) || best.length === 0)
    return best.sort(bySimplicity)

  const [{ score: accuracy, rows }] = best
  const standardError = Math.sqrt((accuracy * (1 - accuracy)) / rows)
  const near = field.filter(({ score }) => accuracy - score <= Math.max(standardError, TIE))
  return tiedForMost(near, ({ ranking }) => ranking ?? 0).sort(bySimplicity)
}
