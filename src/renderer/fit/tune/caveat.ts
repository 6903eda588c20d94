import { counted } from '#core/phrases'
import type { CandidateResult } from '#core/search/candidates'
import type { GridSearch } from '#core/search/record'

/** Returns why a cell's metric is unreliable or missing, or null if there is no problem. */
export function caveatOf(
  { flaw, failure, folds, metricValue }: CandidateResult,
  search: GridSearch
): string | null {
  if (flaw === 'failed') return failure
  if (flaw === 'slow' && metricValue === null) return 'Too slow to converge, so it was skipped.'
  if (flaw === 'slow') return 'Too slow to converge, so it was cut short and cannot win.'
  if (folds === 0) return 'Not tried yet.'
  return folds < search.folds ? `Only ${folds} of ${counted(search.folds, 'fold')} so far.` : null
}
