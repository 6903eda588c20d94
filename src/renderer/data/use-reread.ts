import type { Ref } from 'vue'
import type { DatasetDescription } from '#contract/library'
import { counted, formatCount } from '#core/phrases'
import { changeReadOptions, type ReadOptions } from '#core/table/read-options'
import { call } from '../bridge/client'
import { type RequestStatus, useRequest } from '../bridge/use-request'
import { useSelection } from '../state/selection'
import { toast } from '../state/toasts'

export interface Reread {
  request: RequestStatus
  change(change: Partial<ReadOptions>): void
  /** Drops every choice but the sheet, which says what the dataset is. */
  reset(): void
}

/** Reads the stored file again with other choices, says what that changed, and offers the way back. */
export function useReread(description: Readonly<Ref<DatasetDescription>>): Reread {
  const selection = useSelection()
  let before = description.value

  const request = useRequest('dataset.reread', {
    async onResult({ id: datasetId, versionId }) {
      const earlier = before
      const after = await call('dataset.describe', { versionId })
      // With other rows, the old row numbers would point at the wrong ones.
      const forgetMovedRows = (): void => void (after.rowCount !== earlier.rowCount && selection.set([]))
      forgetMovedRows()
      toast(difference(earlier, after), async () => {
        await call('dataset.reread', { datasetId, options: earlier.options })
        forgetMovedRows()
      })
    }
  })

  function read(options: ReadOptions): void {
    before = description.value
    void request.run({ datasetId: before.datasetId, options })
  }

  return {
    request,
    change: (change) => read(changeReadOptions(description.value.options, change)),
    reset: () => read(changeReadOptions({}, { sheet: description.value.options.sheet }))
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
