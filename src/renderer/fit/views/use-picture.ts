import { onActivated, onDeactivated, onScopeDispose, ref, shallowRef, type ShallowRef, watch } from 'vue'
import type { Input } from '#contract/index'
import type { Picture } from '#core/view/picture'
import { type RequestStatus, useRequest } from '../../bridge/use-request'

export type PictureInput = Input<'view.picture'>

export interface Drawn {
  picture: Picture
  input: PictureInput
}

/** A picture that is this young may finish before a newer one overtakes it, so that a drag keeps drawing. */
const GRACE_MILLISECONDS = 200

/** Follows `wanted`, coarse drafts included. While that is undefined, or the tab is hidden, the last picture stays. */
export function usePicture(wanted: () => PictureInput | undefined): {
  request: RequestStatus
  drawn: ShallowRef<Drawn | null>
} {
  const drawn = shallowRef<Drawn | null>(null)
  const hidden = ref(false)
  let running: { input: PictureInput; key: string; since: number } | null = null
  let timer = 0

  function show(picture: Picture): void {
    if (running) drawn.value = { picture, input: running.input }
  }
  const request = useRequest('view.picture', { onUpdate: show, onResult: show })

  function catchUp(): void {
    clearTimeout(timer)
    const input = hidden.value ? undefined : wanted()
    const key = JSON.stringify(input)
    if (!input || key === running?.key) return
    const grace = request.busy && running ? running.since + GRACE_MILLISECONDS - performance.now() : 0
    if (grace > 0) timer = window.setTimeout(catchUp, grace)
    else {
      running = { input, key, since: performance.now() }
      void request.run(input)
    }
  }

  watch([wanted, hidden, () => request.busy], catchUp, { immediate: true })
  onActivated(() => (hidden.value = false))
  onDeactivated(() => (hidden.value = true))
  onScopeDispose(() => clearTimeout(timer))
  return { request, drawn }
}
