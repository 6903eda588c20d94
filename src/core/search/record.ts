// What a grid search returns, and how one of its candidates becomes a change of settings.
import type { Candidate, SearchRecord } from '../settings/search-record'
import type { MetricName } from '../tasks/metrics'
import { type CandidateResult, sameCandidate, type ScoredCandidate } from './candidates'

/** The current or final state of a grid search. */
export interface GridSearch {
  metric: MetricName
  /** The number of training rows that the search used. */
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

/**
 * Returns the settings change that applies a candidate. The nested results are kept only for the winner, since they
 * evaluate the search's own choice.
 */
export function changeFor(
  { metric, results, best, nested, searchedRows }: GridSearch,
  { candidate, metricValue }: ScoredCandidate
): Candidate & { tuned: SearchRecord } {
  const isWinner = best !== null && sameCandidate(best.candidate, candidate)
  const tuned = {
    metric,
    searchScore: metricValue,
    candidates: results.length,
    chosen: candidate,
    nested: isWinner ? nested : null,
    rows: searchedRows
  }
  return { ...candidate, tuned }
}
