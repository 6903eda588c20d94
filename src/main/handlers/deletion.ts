import { isDiskFull } from '#contract/failure'
import type { Deletion } from '#contract/library'
import { MarginError } from '#core/errors'
import { ask } from '../window/dialogs'
import type { RequestContext } from './request'

/**
 * What is deleted is usually kept a while, so that the deletion can be undone. That frees no room, so on a
 * full disk the user is asked to delete it permanently. `describe` names it in that question.
 */
export async function deleteFromLibrary(
  { workspace, shell }: RequestContext,
  describe: () => string,
  remove: () => void
): Promise<Deletion> {
  if (!workspace.needsRoom) {
    try {
      remove()
      return 'undoable'
    } catch (error) {
      if (!isDiskFull(error)) throw error
    }
  }
  const detail =
    'The disk is short of room, so Margin will free it at once. You cannot undo this deletion afterwards, or any earlier one.'
  const answer = await ask(shell.window, `Delete ${describe()} permanently?`, detail, [
    'Delete permanently',
    'Cancel'
  ])
  if (answer === 'Cancel') throw new MarginError('cancelled', 'Cancelled.')
  await workspace.deletePermanently(remove)
  return 'permanent'
}
