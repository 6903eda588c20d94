<script setup lang="ts">
// Shows one page of the manual, scrolled to the heading that its address names.
import { computed, useTemplateRef, watchPostEffect } from 'vue'
import { pages } from './pages'
import { renderPage } from './render-page'

const props = defineProps<{ address: string }>()
const emit = defineEmits<{ open: [address: string] }>()

const article = useTemplateRef('article')
const page = computed(() => pages.get(props.address.split('#')[0]))
const html = computed(() => page.value && renderPage(page.value))

async function scrollToHeading(element: HTMLElement, anchor: string | undefined): Promise<void> {
  element.scrollTo({ top: 0 })
  // The pictures above the heading move it as they load.
  await Promise.allSettled(Array.from(element.querySelectorAll('img'), (image) => image.decode()))
  if (anchor) element.querySelector(`[data-anchor="${CSS.escape(anchor)}"]`)?.scrollIntoView()
}

watchPostEffect(() => {
  if (article.value) void scrollToHeading(article.value, props.address.split('#').at(1))
})

function followLink(event: MouseEvent): void {
  const link = (event.target as Element).closest('a')?.getAttribute('href')
  if (!link) return
  event.preventDefault()
  emit('open', link)
}
</script>

<template>
  <!-- eslint-disable vue/no-v-html -- The HTML comes from the manual's own Markdown, and never from a user. -->
  <article
    ref="article"
    class="grow scrolls"
    tabindex="0"
    :aria-label="page?.title"
    @click="followLink"
    v-html="html"
  />
</template>

<style scoped>
article {
  padding: 0 16px 16px 4px;
  font-size: 14px;
  line-height: 1.55;
  overflow-wrap: break-word;
}
article > :deep(*) {
  max-width: 780px;
  margin: 0 0 12px;
}
article > :deep(h3) {
  font-size: 22px;
}
article > :deep(:is(h4, h5)) {
  margin: 22px 0 8px;
  font-size: 16px;
}
:deep(:is(ul, ol)) {
  padding-left: 22px;
  list-style: revert;
}
:deep(li + li) {
  margin-top: 4px;
}
:deep(a) {
  color: var(--accent);
}
:deep(img) {
  max-width: 100%;
  border: 1px solid var(--line);
  border-radius: var(--radius);
}
:deep(code) {
  padding: 1px 4px;
  border-radius: 3px;
  background: var(--sunken);
  font-size: 12.5px;
}
:deep(pre) {
  padding: 8px 10px;
  border-radius: var(--radius);
  background: var(--sunken);
  white-space: pre-wrap;
}
:deep(pre code) {
  padding: 0;
}
:deep(table) {
  border-collapse: collapse;
  font-size: 13px;
}
:deep(:is(th, td)) {
  padding: 5px 14px 5px 0;
  border-bottom: 1px solid var(--line);
  text-align: left;
  vertical-align: top;
}
</style>
