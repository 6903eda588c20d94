import type { DatasetSummary } from '#contract/library'
import type { RowRule } from '#contract/steps'
import { counted } from '#core/phrases'
import type { Choices } from '#core/defaults/decide'
import { act } from './actions'
import { useLibrary } from './library'

/**
 * Makes a new dataset from some rows of `parent`, with its settings. It opens at once only if the user is still on
 * the same tab of `parent`.
 */
export function makeSubset(
  parent: DatasetSummary,
  subset: { name: string; rule: RowRule; choices: Choices | null }
): Promise<void> {
  const library = useLibrary()
  // Select the parent explicitly. With no dataset chosen, the newest is displayed, so the subset would replace the
  // parent on screen.
  library.choose(parent.id)
  const { tab } = library
  const { name } = subset
  return act({ key: `subset ${parent.id}`, title: `Making the dataset “${name}”` }, async ({ call }) => {
    const { id, rowCount } = await call('data.subset', { ...subset, versionId: parent.versionId })
    const confirmation = `Made “${name}”, with ${counted(rowCount, 'row')}.`
    const hasMovedOn = library.current?.id !== parent.id || library.tab !== tab
    if (hasMovedOn) return [confirmation, { label: 'Open', run: () => library.open(id, tab) }]
    await library.open(id, tab)
    return confirmation
  })
}
