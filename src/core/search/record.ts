import type { Candidate, Tuned } from '../settings/search-record'
import type { MetricName } from '../tasks/metrics'
import { type CandidateResult, sameCandidate, type ScoredCandidate } from './candidates'

/** A search as it stands, or as it ended. */
export interface Search {
  metric: MetricName
  /** How many rows it used, of how many it was given. */
  rows: number
  trainingRows: number
  folds: number
  results: CandidateResult[]
  /** The simplest of those that tie for the best score, and how many tie. */
  best: ScoredCandidate | null
  tied: number
  stopped: boolean
  searched: Tuned['rows']
  nested: Tuned['nested']
}

export interface FinishedSearch extends Search {
  best: ScoredCandidate
}

/** The change of settings that applies a candidate. Nested folds score the search's own choice, and no other. */
export function changeFor(
  { metric, results, best, nested, searched }: Search,
  { candidate, score }: ScoredCandidate
): Candidate & { tuned: Tuned } {
  const won = best !== null && sameCandidate(best.candidate, candidate)
  const tuned = {
    metric,
    searchScore: score,
    candidates: results.length,
    chosen: candidate,
    nested: won ? nested : null,
    rows: searched
  }
  return { ...candidate, tuned }
}
