import { shallowRef } from 'vue'
import type { ChosenFile } from '#contract/app'
import type { ModelSummary } from '#contract/models'
import { type ModelFormat, modelFormatNames, modelFormats } from '#presentation/model-formats'
import { call, failureOf } from '../bridge/client'
import { useLibrary } from '../state/library'
import { toast } from '../state/toasts'
import type { MenuItem } from '../ui/MenuButton.vue'

/** The export whose dialog is open. */
export const exporting = shallowRef<{ model: ModelSummary; format: ModelFormat } | null>(null)

async function copyCommand({ id }: ModelSummary): Promise<void> {
  const { line, caveats } = await call('export.command', { modelId: id })
  await navigator.clipboard.writeText(line)
  toast(['Copied the margin train command. Run it in the data file’s folder.', ...caveats].join(' '))
}

/** Every way for a model to leave, for any menu. */
export function exportItems(model: ModelSummary): MenuItem[] {
  return [
    ...modelFormats.map((format) => ({
      label: `${modelFormatNames[format]}…`,
      run: () => (exporting.value = { model, format })
    })),
    { label: 'Copy as command', run: () => copyCommand(model) }
  ]
}

async function importModel({ handle }: ChosenFile): Promise<void> {
  const library = useLibrary()
  const { id, name } = await call('model.import', { file: handle })
  await library.refresh()
  library.chosenModelId = id
  toast(`Imported the model “${name}”.`)
}

export async function browseForModel(): Promise<void> {
  const file = await call('app.chooseFile', { kind: 'model' })
  if (file) await importModel(file)
}

/** Imports a dropped or opened file if it is a model file, and otherwise hands it on. */
export async function unlessModel(file: ChosenFile, receive: (file: ChosenFile) => void): Promise<void> {
  if (!/\.json$/i.test(file.name)) return receive(file)
  await importModel(file).catch((error: unknown) => {
    if (failureOf(error).code !== 'not-a-model') throw error
    receive(file)
  })
}
