import type { DatasetSummary } from '#contract/library'
import { counted } from '#core/phrases'
import type { Choices } from '#core/defaults/decide'
import { act } from './actions'
import { useLibrary } from './library'

/** Makes a dataset of some of another's rows, with its settings. It is shown at once only if the user has stayed. */
export function makeSubset(
  parent: DatasetSummary,
  subset: { name: string; rows: Int32Array; choices: Choices | null }
): Promise<void> {
  const library = useLibrary()
  // Without a choice, the newest dataset would be the one on show.
  library.choose(parent.id)
  const { tab } = library
  const { name } = subset
  return act({ key: `subset ${parent.id}`, title: `Making the dataset “${name}”` }, async ({ call }) => {
    const { id, rowCount } = await call('data.subset', { ...subset, versionId: parent.versionId })
    const made = `Made “${name}”, with ${counted(rowCount, 'row')}.`
    if (library.current?.id !== parent.id || library.tab !== tab)
      return [made, { label: 'Open', run: () => library.open(id, tab) }]
    await library.open(id, tab)
    return made
  })
}
