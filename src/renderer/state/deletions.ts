import type { Deletion } from '#contract/library'
import { act, type ActionContext, actions, withdrawConfirmation } from './actions'
import { toast } from './toasts'

export interface Deletable {
  kind: 'dataset' | 'model'
  id: number
  name: string
}

/** How to undo each deletion, under its key, with the latest last. They stay undoable from the menu after their toasts have gone. */
const undoable = new Map<string, () => Promise<void>>()

/** With one key, the undoing withdraws the deletion's toast. */
const keyOf = ({ kind, id }: Omit<Deletable, 'name'>): string => `deletion ${kind} ${id}`

export function deleteUndoably(
  item: Deletable,
  remove: (context: ActionContext) => Promise<Deletion>,
  restore: (context: ActionContext) => Promise<unknown>
): Promise<void> {
  const { name } = item
  const key = keyOf(item)
  function undo(): Promise<void> {
    undoable.delete(key)
    return act({ key, title: `Restoring “${name}”` }, (context) =>
      restore(context).then(() => `Restored “${name}”.`)
    )
  }
  return act({ key, title: `Deleting “${name}”` }, async (context) => {
    if ((await remove(context)) === 'permanent') {
      for (const earlier of undoable.keys()) withdrawConfirmation(earlier)
      undoable.clear()
      return `Deleted “${name}” permanently, to free its room.`
    }
    undoable.set(key, undo)
    return [`Deleted “${name}”.`, { label: 'Undo', run: undo }]
  })
}

/** Does nothing unless it has been deleted. */
export async function undoDeletionOf(item: Omit<Deletable, 'name'>): Promise<void> {
  await undoable.get(keyOf(item))?.()
}

export async function undoLatestDeletion(): Promise<void> {
  // A deletion that has only just been asked for is the latest.
  await Promise.all(actions.filter(({ key }) => key?.startsWith('deletion')).map(({ ended }) => ended))
  const undo = [...undoable.values()].at(-1)
  if (undo) await undo()
  else toast('There is no deletion to undo.')
}
