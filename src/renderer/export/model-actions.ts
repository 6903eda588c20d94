import { shallowRef } from 'vue'
import type { ModelSummary } from '#contract/models'
import { type ModelFormat, modelFormatNames, modelFormats } from '#presentation/model-formats'
import { call } from '../bridge/client'
import { toast } from '../state/toasts'
import type { MenuItem } from '../ui/MenuButton.vue'

/** The export whose dialog is open. */
export const openExport = shallowRef<{ model: ModelSummary; format: ModelFormat } | null>(null)

async function copyCommand({ id }: ModelSummary): Promise<void> {
  const { line, caveats } = await call('export.command', { modelId: id })
  await navigator.clipboard.writeText(line)
  toast(['Copied the margin train command. Run it in the data file’s folder.', ...caveats].join(' '))
}

/** The menu items that export a model: one for each format, and one that copies its command. */
export function exportMenuItems(model: ModelSummary): MenuItem[] {
  return [
    ...modelFormats.map((format) => ({
      label: `${modelFormatNames[format]}…`,
      run: () => (openExport.value = { model, format })
    })),
    { label: 'Copy as command', run: () => copyCommand(model) }
  ]
}
