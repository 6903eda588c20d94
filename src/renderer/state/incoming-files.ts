import { onActivated, onDeactivated, onMounted, onScopeDispose } from 'vue'
import type { ChosenFile } from '#contract/app'
import { unlessModel } from '../export/model-actions'
import { useLibrary } from './library'

let claimant: ((file: ChosenFile) => void) | null = null

/** While the calling component is on show, dropped and pasted files go to it and not to the importer. */
export function claimIncomingFiles(receive: (file: ChosenFile) => void): void {
  const claim = (): void => void (claimant = receive)
  const release = (): void => void (claimant === receive && (claimant = null))
  onMounted(claim)
  onActivated(claim)
  onDeactivated(release)
  onScopeDispose(release)
}

export function receiveFile(file: ChosenFile): void {
  void unlessModel(file, claimant ?? useLibrary().offer)
}
