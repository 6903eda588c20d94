import { act, type ActionContext, actions } from './actions'
import { toast } from './toasts'

/** The latest last. They stay undoable from the menu after their toasts have gone. */
const undoable: (() => Promise<void>)[] = []

export function deleteUndoably(
  name: string,
  remove: (context: ActionContext) => Promise<unknown>,
  restore: (context: ActionContext) => Promise<unknown>
): Promise<void> {
  // With one key, the undoing withdraws the deletion's toast.
  const key = `deletion ${crypto.randomUUID()}`
  function undo(): Promise<void> {
    undoable.splice(undoable.indexOf(undo), 1)
    return act({ key, title: `Restoring “${name}”` }, (context) =>
      restore(context).then(() => `Restored “${name}”.`)
    )
  }
  return act({ key, title: `Deleting “${name}”` }, async (context) => {
    await remove(context)
    undoable.push(undo)
    return [`Deleted “${name}”.`, { label: 'Undo', run: undo }]
  })
}

export async function undoLatestDeletion(): Promise<void> {
  // A deletion that has only just been asked for is the latest.
  await Promise.all(actions.filter(({ key }) => key?.startsWith('deletion')).map(({ ended }) => ended))
  const undo = undoable.at(-1)
  if (undo) await undo()
  else toast('There is no deletion to undo.')
}
