import { counted } from '#core/phrases'
import type { CandidateResult } from '#core/search/candidates'
import type { Search } from '#core/search/record'

/** What is amiss with a cell's score, or null. */
export function caveatOf({ flaw, failure, folds, score }: CandidateResult, search: Search): string | null {
  if (flaw === 'failed') return failure
  if (flaw === 'slow')
    return `Too slow to converge, so it was ${score === null ? 'passed over' : 'cut short and cannot win'}.`
  if (folds === 0) return 'Not tried yet.'
  return folds < search.folds ? `Only ${folds} of ${counted(search.folds, 'fold')} so far.` : null
}
