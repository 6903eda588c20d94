import { computed, type Ref } from 'vue'
import type { DatasetDescription } from '#contract/library'
import { counted, formatCount } from '#core/phrases'
import { changeReadOptions, type ReadOptions } from '#core/table/read-options'
import { call } from '../bridge/client'
import { confirmReread } from '../import/confirm-reread'
import { act, actions } from '../state/actions'
import { useDataset, versionKey } from '../state/dataset'
import { useSelection } from '../state/selection'
import { revertTo } from '../update/fit-again'

export interface Reread {
  busy: Readonly<Ref<boolean>>
  change(change: Partial<ReadOptions>): Promise<void>
  /** Resets all read options except the sheet and the column renames, which define the dataset. */
  reset(): void
}

/** Reads the stored file again with other options, says what that changed, and offers an undo. */
export function useReread(): Reread {
  const dataset = useDataset()
  const datasetId = dataset.value.id
  const selection = useSelection()
  const key = versionKey(datasetId)

  /**
   * Applies a change to the read options of the latest version, so that changes in quick succession are all
   * kept.
   */
  function read(changeOptions: (options: ReadOptions) => ReadOptions, undoable = true): Promise<void> {
    return act({ key, title: `Reading “${dataset.value.name}” again` }, async (action) => {
      const datasets = await call('library.datasets', null)
      const latest = datasets.find(({ id }) => id === datasetId)
      const before = await call('dataset.describe', { versionId: (latest ?? dataset.value).versionId })
      const options = changeOptions(before.options)
      const answer = await confirmReread(action, { versionId: before.versionId, options })
      if (answer === 'declined') return 'The dataset was not changed.'
      const { versionId } = await action.call('dataset.reread', { datasetId, options })
      const after = await call('dataset.describe', { versionId })
      // If the number of rows changed, the selected row numbers no longer refer to the same rows.
      if (after.rowCount !== before.rowCount) selection.set([])
      const message = describeDifference(before, after)
      if (!undoable) return message
      // If an older version of Margin read the file, the old options may now give a different table. So undo
      // restores the stored version instead.
      const undo =
        before.detected.readBy === after.detected.readBy
          ? () => read(() => before.options, false)
          : () => revertTo({ ...dataset.value, versionId: before.versionId })
      return [message, { label: 'Undo', run: undo }]
    })
  }

  return {
    busy: computed(() => actions.some((action) => action.key === key && action.slow)),
    change: (change) => read((options) => changeReadOptions(options, change)),
    reset: () => read(({ sheet, renames }) => changeReadOptions({}, { sheet, renames }))
  }
}

function describeDifference(before: DatasetDescription, after: DatasetDescription): string {
  if (after.rowCount !== before.rowCount || after.columns.length !== before.columns.length) {
    return `Read again: now ${counted(after.rowCount, 'row')} and ${counted(after.columns.length, 'column')}.`
  }
  const retyped = [...after.columns.keys()].filter(
    (index) => after.columns[index].type !== before.columns[index].type
  )
  if (retyped.length !== 1) return `Read “${after.fileName}” again.`
  const [index] = retyped
  const { name, type, missing } = after.columns[index]
  const newType = type === 'text' ? `“${name}” is now text.` : `“${name}” is now a ${type}.`
  const lostCount = missing - before.columns[index].missing
  if (lostCount <= 0) return newType
  if (lostCount === 1) return `${newType} One cell did not fit, and is now missing.`
  return `${newType} ${formatCount(lostCount)} cells did not fit, and are now missing.`
}
