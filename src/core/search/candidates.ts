// The candidates of a grid search, their results, and which of them are the best.
import type { Candidate } from '../settings/search-record'
import { kernelKinds } from '../svm/kernel'
import { type MetricName, metrics } from '../tasks/metrics'
import { tiedForBest } from './ties'

/** The settings that are constant within one heat map. The map's axes are C (or ν) and γ. */
export type Subgrid = Omit<Candidate, 'cost' | 'gamma'>

export interface CandidateResult {
  candidate: Candidate
  /**
   * Why the candidate was tried: it is in the initial grid, beyond an edge of the grid, or between the best candidate
   * and its neighbours.
   */
  origin: 'grid' | 'widened' | 'refined'
  /**
   * The value of the search's metric, averaged over the finished folds and weighted by their rows. Null until a fold
   * has given a value.
   */
  metricValue: number | null
  /** For two classes, the mean area under the ROC curve over the finished folds. */
  rocAuc: number | null
  /** The number of rows that the candidate has been tested on. */
  rows: number
  /** The number of finished folds. */
  folds: number
  /** The mean number of support vectors over the finished folds. */
  supportVectors: number
  /**
   * 'slow' if a fit did not converge within its step limit, or 'failed' if `failure` is set. A flawed candidate never
   * beats one without a flaw.
   */
  flaw: 'slow' | 'failed' | null
  failure: string | null
}

export interface ScoredCandidate extends CandidateResult {
  metricValue: number
}

/** Metrics that differ by less than this share are tied. For accuracy it is one row in ten thousand. */
const TIE_SHARE = 1e-4

export function isScored(result: CandidateResult): result is ScoredCandidate {
  return result.metricValue !== null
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

/**
 * Returns C × γ as a measure of flexibility. Lowering either makes the function smoother, and one can compensate for
 * the other.
 */
function flexibilityOf({ cost, gamma }: Candidate): number {
  // Rounding makes equal products compare as equal.
  return Number((cost * (gamma ?? 1)).toPrecision(6))
}

function compareSimplicity({ candidate: a }: CandidateResult, { candidate: b }: CandidateResult): number {
  return (
    kernelKinds.indexOf(a.kernel) - kernelKinds.indexOf(b.kernel) ||
    a.degree - b.degree ||
    b.epsilon - a.epsilon ||
    (b.nu ?? 0) - (a.nu ?? 0) ||
    flexibilityOf(a) - flexibilityOf(b) ||
    (a.gamma ?? 0) - (b.gamma ?? 0)
  )
}

function withLeastLoss(
  results: ScoredCandidate[],
  lossOf: (result: ScoredCandidate) => number
): ScoredCandidate[] {
  const tolerance = (best: ScoredCandidate): number => TIE_SHARE * Math.abs(lossOf(best))
  return tiedForBest<ScoredCandidate>(results, { lossOf, tolerance, compareSimplicity })
}

function standardErrorOfAccuracy({ metricValue: accuracy, rows }: ScoredCandidate): number {
  return Math.sqrt((accuracy * (1 - accuracy)) / rows)
}

/** The candidates that tie for best, the simplest first. Flawed ones count only if there are no others. */
export function bestCandidates(results: CandidateResult[], metric: MetricName): ScoredCandidate[] {
  const scored = results.filter(isScored)
  const sound = scored.filter(({ flaw }) => flaw === null)
  const eligible = sound.length > 0 ? sound : scored
  const lossOf = ({ metricValue }: ScoredCandidate): number =>
    metrics[metric].higherIsBetter ? -metricValue : metricValue
  const isTwoClassAccuracy = metric === 'accuracy' && eligible.every(({ rocAuc }) => rocAuc !== null)
  if (!isTwoClassAccuracy) return withLeastLoss(eligible, lossOf)

  // With two noisy classes, a good model and a constant one have almost the same accuracy. So take all candidates
  // within one standard error of the best accuracy, and choose among them by ROC area.
  const tolerance = (best: ScoredCandidate): number => Math.max(standardErrorOfAccuracy(best), TIE_SHARE)
  const nearlyBest = tiedForBest<ScoredCandidate>(eligible, { lossOf, tolerance, compareSimplicity })
  return withLeastLoss(nearlyBest, ({ rocAuc }) => -(rocAuc ?? 0))
}
