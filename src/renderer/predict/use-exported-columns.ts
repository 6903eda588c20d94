import { type ShallowRef, shallowRef, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import { type ExportedColumn, exportedColumnsSchema } from '#core/predict/exported-columns'
import { call, withoutProxies } from '../bridge/client'

interface ExportedColumns {
  /** Null stands for every column. It is undefined until the remembered choice has been read. */
  chosen: ShallowRef<ExportedColumn[] | null | undefined>
  choose(columns: ExportedColumn[] | null): Promise<void>
}

/** The choice of exported columns. It is remembered for the model's dataset, or for an imported model. */
export function useExportedColumns(model: () => ModelSummary): ExportedColumns {
  const chosen = shallowRef<ExportedColumn[] | null>()
  function storageKey(): string {
    const { id, datasetId } = model()
    return datasetId === null ? `exported-columns-model-${id}` : `exported-columns-${datasetId}`
  }
  watch(
    storageKey,
    async (key) => {
      chosen.value = undefined
      const stored = await call('state.read', { key })
      if (key === storageKey()) chosen.value = exportedColumnsSchema.safeParse(stored).data ?? null
    },
    { immediate: true }
  )

  async function choose(columns: ExportedColumn[] | null): Promise<void> {
    chosen.value = withoutProxies(columns) as ExportedColumn[] | null
    await call('state.write', { key: storageKey(), value: chosen.value })
  }
  return { chosen, choose }
}
