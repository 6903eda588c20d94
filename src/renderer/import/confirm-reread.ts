// Asks for confirmation if reading a stored file again would change more than the user requested.
import { shallowRef } from 'vue'
import type { Input } from '#contract/index'
import type { TableDifferences } from '#core/table/differences'
import type { ActionContext } from '../state/actions'

interface RereadQuestion {
  differences: TableDifferences
  answer(isConfirmed: boolean): void
}

/** The question that the dialog shows, if one is open. */
export const rereadQuestion = shallowRef<RereadQuestion | null>(null)

/** Returns "unneeded" if the reading changes nothing but what was asked for, and otherwise the user's answer. */
export async function confirmReread(
  action: ActionContext,
  input: Input<'data.unaskedChanges'>
): Promise<'unneeded' | 'confirmed' | 'declined'> {
  const differences = await action.call('data.unaskedChanges', input)
  if (!differences) return 'unneeded'
  rereadQuestion.value?.answer(false)
  return new Promise((resolve) => {
    function answer(isConfirmed: boolean): void {
      rereadQuestion.value = null
      resolve(isConfirmed ? 'confirmed' : 'declined')
    }
    rereadQuestion.value = { differences, answer }
  })
}
