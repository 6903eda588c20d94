import { computed, type Ref } from 'vue'
import type { Input } from '#contract/index'
import type { DatasetDescription } from '#contract/library'
import { counted, formatCount } from '#core/phrases'
import type { ReadOptions } from '#core/table/read-options'
import { call } from '../bridge/client'
import { confirmReread } from '../import/confirm-reread'
import { act, actions } from '../state/actions'
import { useDataset, versionKey } from '../state/dataset'
import { useSelection } from '../state/selection'
import { newestSummary, revertTo } from '../update/fit-again'

/** Says which of a dataset's tables is read again, and perhaps which of its files. */
export type RereadFiles = Pick<Input<'dataset.reread'>, 'table' | 'files'>

export interface Reread {
  busy: Readonly<Ref<boolean>>
  change(change: Partial<ReadOptions>, files: RereadFiles): Promise<void>
  /** Resets all read options except the sheet and the column renames, which define the dataset. */
  reset(): void
}

/** Reads the stored file again with other options, says what that changed, and offers an undo. */
export function useReread(): Reread {
  const dataset = useDataset()
  const datasetId = dataset.value.id
  const selection = useSelection()
  const key = versionKey(datasetId)

  /** The change applies to the latest version's options, so that changes in quick succession are all kept. */
  function read(change: Partial<ReadOptions> | null, files: RereadFiles): Promise<void> {
    return act({ key, title: `Reading “${dataset.value.name}” again` }, async (action) => {
      const latest = await newestSummary(dataset.value)
      const before = await call('dataset.describe', { versionId: latest.versionId })
      const request = { datasetId, change, ...files }
      if ((await confirmReread(action, request)) === 'declined') return 'The dataset was not changed.'
      const { versionId } = await action.call('dataset.reread', request)
      const after = await call('dataset.describe', { versionId })
      // If the number of rows changed, the selected row numbers no longer refer to the same rows.
      if (after.rowCount !== before.rowCount) selection.set([])
      return [describeDifference(before, after, latest.name), { label: 'Undo', run: () => revertTo(latest) }]
    })
  }

  return {
    busy: computed(() => actions.some((action) => action.key === key && action.slow)),
    change: read,
    reset: () => read(null, {})
  }
}

function describeDifference(
  before: DatasetDescription,
  after: DatasetDescription,
  datasetName: string
): string {
  if (after.rowCount !== before.rowCount || after.columns.length !== before.columns.length) {
    return `Read again: now ${counted(after.rowCount, 'row')} and ${counted(after.columns.length, 'column')}.`
  }
  const retyped = [...after.columns.keys()].filter(
    (index) => after.columns[index].type !== before.columns[index].type
  )
  if (retyped.length !== 1) return `Read “${datasetName}” again.`
  const [index] = retyped
  const { name, type, missing } = after.columns[index]
  const newType = type === 'text' ? `“${name}” is now text.` : `“${name}” is now a ${type}.`
  const lostCount = missing - before.columns[index].missing
  if (lostCount <= 0) return newType
  if (lostCount === 1) return `${newType} One cell did not fit, and is now missing.`
  return `${newType} ${formatCount(lostCount)} cells did not fit, and are now missing.`
}
