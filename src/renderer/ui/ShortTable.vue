<script setup lang="ts">
// A table that is drawn in full; a long one is a VirtualTable. The slot takes its rows.
defineProps<{
  headings: string[]
  /** The places of the columns that hold words, besides the first. The others hold numbers. */
  words?: number[]
  /** What a heading means, by its text. */
  hints?: Record<string, string>
}>()
</script>

<template>
  <table class="table">
    <thead>
      <tr>
        <th
          v-for="(heading, place) in headings"
          :key="place"
          scope="col"
          :class="{ number: place > 0 && !words?.includes(place) }"
          :title="hints?.[heading]"
        >
          {{ heading }}
        </th>
      </tr>
    </thead>
    <tbody>
      <slot />
    </tbody>
  </table>
</template>
