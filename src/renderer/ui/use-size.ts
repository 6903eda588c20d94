import { reactive, type Ref, watch } from 'vue'

/** An element's inner size. It keeps its last size while hidden. */
export function useSize(element: Readonly<Ref<HTMLElement | null>>): { width: number; height: number } {
  const size = reactive({ width: 0, height: 0 })
  watch(element, (target, _, onCleanup) => {
    if (!target) return
    const observer = new ResizeObserver(() => {
      if (target.clientWidth > 0)
        Object.assign(size, { width: target.clientWidth, height: target.clientHeight })
    })
    observer.observe(target)
    onCleanup(() => observer.disconnect())
  })
  return size
}
