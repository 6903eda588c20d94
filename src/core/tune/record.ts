import type { MetricName } from '../evaluate/metrics'
import { counted, formatCount } from '../wording'
import { type Cell, sameCandidate, type ScoredCell } from './cell'
import { type Candidate, type Tuned, tunedSchema } from './tuned'

/** A search as it stands, or as it ended. */
export interface Search {
  metric: MetricName
  /** How many rows it used, of how many it was given. */
  rows: number
  trainingRows: number
  folds: number
  cells: Cell[]
  /** The simplest of those that tie for the best score, and how many tie. */
  best: ScoredCell | null
  tied: number
  stopped: boolean
  searched: Tuned['rows']
  nested: Tuned['nested']
}

export interface FinishedSearch extends Search {
  best: ScoredCell
}

/** The change of settings that applies a cell. Nested folds score the search's own choice, and no other. */
export function changeFor(
  { metric, cells, best, nested, searched }: Search,
  { candidate, score }: ScoredCell
): Candidate & { tuned: Tuned } {
  const won = best !== null && sameCandidate(best.candidate, candidate)
  const tuned = {
    metric,
    searchScore: score,
    candidates: cells.length,
    chosen: candidate,
    nested: won ? nested : null,
    rows: searched
  }
  // Parsing puts the keys in the order that a fitted model's settings have, so that the two compare equal as JSON.
  return { ...candidate, tuned: tunedSchema.parse(tuned) }
}

/** "57 candidates · 5 folds of the 455 training rows". */
export function describeSearch({ cells, folds, rows, trainingRows, stopped }: Search): string {
  const sample = rows < trainingRows ? `a sample of ${formatCount(rows)} of ` : ''
  const where = `${counted(folds, 'fold')} of ${sample}the ${counted(trainingRows, 'training row')}`
  return `${counted(cells.length, 'candidate')} · ${where}${stopped ? ' · stopped early' : ''}`
}
