import type { Deletion } from '#contract/library'
import { act, type ActionContext, actions, dismissConfirmation } from './actions'
import { toast } from './toasts'

export interface Deletable {
  kind: 'dataset' | 'model'
  id: number
  name: string
}

/**
 * The functions that undo deletions, by key and with the latest last. The menu can call them after their toasts
 * have gone.
 */
const undoByKey = new Map<string, () => Promise<void>>()

/** A deletion and its undo action share a key, so that undoing dismisses the deletion's toast. */
const deletionKey = ({ kind, id }: Omit<Deletable, 'name'>): string => `deletion ${kind} ${id}`

/** Runs `remove` as an action, whose confirmation has an Undo button that runs `restore`. */
export function deleteUndoably(
  item: Deletable,
  remove: (context: ActionContext) => Promise<Deletion>,
  restore: (context: ActionContext) => Promise<unknown>
): Promise<void> {
  const { name } = item
  const key = deletionKey(item)
  function undo(): Promise<void> {
    undoByKey.delete(key)
    return act({ key, title: `Restoring “${name}”` }, async (context) => {
      await restore(context)
      return `Restored “${name}”.`
    })
  }
  return act({ key, title: `Deleting “${name}”` }, async (context) => {
    const deletion = await remove(context)
    if (deletion === 'permanent') {
      // A permanent deletion also purges everything deleted earlier, so those deletions can no longer be undone.
      for (const earlier of undoByKey.keys()) dismissConfirmation(earlier)
      undoByKey.clear()
      return `Deleted “${name}” permanently, to free disk space.`
    }
    undoByKey.set(key, undo)
    return [`Deleted “${name}”.`, { label: 'Undo', run: undo }]
  })
}

/** Restores the item if it has been deleted, and otherwise does nothing. */
export async function undoDeletionOf(item: Omit<Deletable, 'name'>): Promise<void> {
  await undoByKey.get(deletionKey(item))?.()
}

export async function undoLatestDeletion(): Promise<void> {
  // A deletion that is still running is the latest one, so it must end first.
  const runningDeletions = actions.filter(({ key }) => key?.startsWith('deletion'))
  await Promise.all(runningDeletions.map(({ ended }) => ended))
  const undo = [...undoByKey.values()].at(-1)
  if (undo) await undo()
  else toast('There is no deletion to undo.')
}
