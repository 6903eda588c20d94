import { type Ref, ref, watch } from 'vue'

/** Whether any of an element is on screen. It is false until the first frame after it appears. */
export function useInView(element: Readonly<Ref<Element | null>>): Readonly<Ref<boolean>> {
  const inView = ref(false)
  watch(element, (target, _, onCleanup) => {
    if (!target) return
    const observer = new IntersectionObserver(
      (entries) => (inView.value = entries[entries.length - 1].isIntersecting)
    )
    observer.observe(target)
    onCleanup(() => observer.disconnect())
  })
  return inView
}
