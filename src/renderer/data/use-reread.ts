import { computed, type Ref } from 'vue'
import type { DatasetDescription } from '#contract/library'
import { counted, formatCount } from '#core/phrases'
import { changeReadOptions, type ReadOptions } from '#core/table/read-options'
import { call } from '../bridge/client'
import { act, actions } from '../state/actions'
import { useDataset, versionKey } from '../state/dataset'
import { useSelection } from '../state/selection'

export interface Reread {
  busy: Readonly<Ref<boolean>>
  change(change: Partial<ReadOptions>): Promise<void>
  /** Drops every choice but the sheet and the names, which say what the dataset is. */
  reset(): void
}

/** Reads the stored file again with other choices, says what that changed, and offers the way back. */
export function useReread(): Reread {
  const dataset = useDataset()
  const datasetId = dataset.value.id
  const selection = useSelection()
  const key = versionKey(datasetId)

  /** Each change starts from the reading that the one before it left, so that none is lost. */
  function read(changed: (options: ReadOptions) => ReadOptions, undoable = true): Promise<void> {
    return act({ key, title: `Reading “${dataset.value.name}” again` }, async (action) => {
      const latest = (await call('library.datasets', null)).find(({ id }) => id === datasetId)
      const before = await call('dataset.describe', { versionId: (latest ?? dataset.value).versionId })
      const { versionId } = await action.call('dataset.reread', {
        datasetId,
        options: changed(before.options)
      })
      const after = await call('dataset.describe', { versionId })
      // With other rows, the old row numbers would point at the wrong ones.
      if (after.rowCount !== before.rowCount) selection.set([])
      const undo = { label: 'Undo', run: () => read(() => before.options, false) }
      return undoable ? [difference(before, after), undo] : difference(before, after)
    })
  }

  return {
    busy: computed(() => actions.some((action) => action.key === key && action.slow)),
    change: (change) => read((options) => changeReadOptions(options, change)),
    reset: () => read(({ sheet, renames }) => changeReadOptions({}, { sheet, renames }))
  }
}

function difference(before: DatasetDescription, after: DatasetDescription): string {
  if (after.rowCount !== before.rowCount || after.columns.length !== before.columns.length) {
    return `Read again: now ${counted(after.rowCount, 'row')} and ${counted(after.columns.length, 'column')}.`
  }
  const retyped = after.columns.flatMap((column, index) =>
    column.type === before.columns[index].type
      ? []
      : [{ ...column, lost: column.missing - before.columns[index].missing }]
  )
  if (retyped.length !== 1) return `Read “${after.fileName}” again.`
  const [{ name, type, lost }] = retyped
  const gaps =
    lost === 1
      ? ' One cell did not fit, and is a gap.'
      : lost > 1
        ? ` ${formatCount(lost)} cells did not fit, and are gaps.`
        : ''
  return `“${name}” is now ${type === 'text' ? type : `a ${type}`}.${gaps}`
}
