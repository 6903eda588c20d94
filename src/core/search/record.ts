// What a grid search returns, and how one of its candidates becomes a change of settings.
import type { Candidate, SearchRecord } from '../settings/search-record'
import type { MetricName } from '../tasks/metrics'
import { type CandidateResult, sameCandidate, type ScoredCandidate } from './candidates'

/** A grid search as it stands, or as it ended. */
export interface GridSearch {
  metric: MetricName
  /** How many of the training rows it used. */
  rows: number
  trainingRows: number
  folds: number
  results: CandidateResult[]
  /** The simplest of the candidates that tie for best. */
  best: ScoredCandidate | null
  /** How many candidates tie for best. */
  tied: number
  stopped: boolean
  searchedRows: SearchRecord['rows']
  nested: SearchRecord['nested']
}

export interface FinishedGridSearch extends GridSearch {
  best: ScoredCandidate
}

/** The change of settings that applies a candidate. Nested folds measure the search's own choice, so only that keeps them. */
export function changeFor(
  { metric, results, best, nested, searchedRows }: GridSearch,
  { candidate, score }: ScoredCandidate
): Candidate & { tuned: SearchRecord } {
  const isWinner = best !== null && sameCandidate(best.candidate, candidate)
  const tuned = {
    metric,
    searchScore: score,
    candidates: results.length,
    chosen: candidate,
    nested: isWinner ? nested : null,
    rows: searchedRows
  }
  return { ...candidate, tuned }
}
