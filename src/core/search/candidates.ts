// The candidates of a grid search, their results, and which of them are the best.
import type { Candidate } from '../settings/search-record'
import { kernelKinds } from '../svm/kernel'
import { type MetricName, metrics } from '../tasks/metrics'
import { tiedForBest } from './ties'

/** The settings that stay the same over one heat map of C, or of ν, against γ. */
export type Subgrid = Omit<Candidate, 'cost' | 'gamma'>

export interface CandidateResult {
  candidate: Candidate
  /** Why it was tried: it lies in the initial grid, past an edge, or between the best candidate and its neighbours. */
  origin: 'grid' | 'widened' | 'refined'
  /** The search's metric, averaged over the folds so far by their rows. It is null until some fit has given one. */
  score: number | null
  /** The mean ROC area of those folds, for two classes. */
  rocAuc: number | null
  /** How many rows it has been tested on. */
  rows: number
  /** How many folds it has been fitted in. */
  folds: number
  /** The mean number of support vectors in those folds. */
  supportVectors: number
  /** A "slow" one did not converge in the steps allowed, and a "failed" one has a `failure`. Neither beats a sound one. */
  flaw: 'slow' | 'failed' | null
  failure: string | null
}

export interface ScoredCandidate extends CandidateResult {
  score: number
}

/** Metrics that differ by less than this share are tied. For accuracy it is one row in ten thousand. */
const TIE_SHARE = 1e-4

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

/** A smaller C or γ makes a smoother function, and each can stand in for the other, so their product is what counts. */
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

function standardErrorOfAccuracy({ score: accuracy, rows }: ScoredCandidate): number {
  return Math.sqrt((accuracy * (1 - accuracy)) / rows)
}

/** The candidates that tie for best, the simplest first. Flawed ones count only if there are no others. */
export function bestCandidates(results: CandidateResult[], metric: MetricName): ScoredCandidate[] {
  const scored = results.filter(isScored)
  const sound = scored.filter(({ flaw }) => flaw === null)
  const eligible = sound.length > 0 ? sound : scored
  const lossOf = ({ score }: ScoredCandidate): number => (metrics[metric].higherIsBetter ? -score : score)
  const isTwoClassAccuracy = metric === 'accuracy' && eligible.every(({ rocAuc }) => rocAuc !== null)
  if (!isTwoClassAccuracy) return withLeastLoss(eligible, lossOf)

  // With two noisy classes, accuracy hardly differs between a good model and a constant one. So all candidates within a
  // standard error of the best accuracy go on, and the ROC area decides among them.
  const tolerance = (best: ScoredCandidate): number => Math.max(standardErrorOfAccuracy(best), TIE_SHARE)
  const nearlyBest = tiedForBest<ScoredCandidate>(eligible, { lossOf, tolerance, compareSimplicity })
  return withLeastLoss(nearlyBest, ({ rocAuc }) => -(rocAuc ?? 0))
}
