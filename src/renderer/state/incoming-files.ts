import { onActivated, onDeactivated, onMounted, onScopeDispose } from 'vue'
import type { ChosenFile } from '#contract/app'
import { call, failureOf } from '../bridge/client'
import { useLibrary } from './library'
import { toast } from './toasts'

let claimant: ((file: ChosenFile) => void) | null = null

/** While the calling component is on show, dropped and pasted files go to it and not to the importer. */
export function claimIncomingFiles(receive: (file: ChosenFile) => void): void {
  const claim = (): void => {
    claimant = receive
  }
  const release = (): void => {
    if (claimant === receive) claimant = null
  }
  onMounted(claim)
  onActivated(claim)
  onDeactivated(release)
  onScopeDispose(release)
}

export function receiveFile(file: ChosenFile): void {
  void unlessModel(file, claimant ?? useLibrary().offer)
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
