import { isDiskFull } from '#contract/failure'
import type { Deletion } from '#contract/library'
import { MarginError } from '#core/errors'
import { askUser } from '../window/dialogs'
import type { RequestContext } from './request'

/**
 * Deletes a dataset or a model. Usually it is kept for a while, so that the deletion can be undone. That
 * frees no space, so on a full disk the user is asked to delete it permanently. `describe` returns its name
 * for that dialog.
 */
export async function deleteFromLibrary(
  { workspace, mainWindow }: RequestContext,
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
    'The disk is nearly full, so Margin will free the space at once. You will not be able to undo this deletion, or any earlier one.'
  const answer = await askUser(mainWindow.window, `Delete ${describe()} permanently?`, detail, [
    'Delete permanently',
    'Cancel'
  ])
  if (answer === 'Cancel') throw new MarginError('cancelled', 'Cancelled.')
  await workspace.deletePermanently(remove)
  return 'permanent'
}
