import { h } from "vue";

export default {
  props: { shown: String },
  emits: ["press"],
  render() {
    const [tree, turn] = JSON.parse(this.shown);
    this.turn = turn;
    const build = (node) => {
      if (typeof node === "string") return node;
      const [tag, { does, autofocus, repeats, ...attributes }, children] = node;
      const press = (...typed) => this.$emit("press", [attributes.key, turn, ...typed]);
      // The second half of a double click would land on the next fighter's button, or the next roll's.
      const isSecondClick = (event) => event.detail > 1 && !repeats;
      if (does && tag === "form") {
        const send = (event) => {
          event.preventDefault();
          if (isSecondClick(event) || event.repeat) return;
          const input = event.currentTarget.querySelector("input");
          press(input.value.trim() || (event.target.dataset.ifEmpty ?? ""));
          input.select();
        };
        attributes.onClick = (event) => event.target.matches("button") && send(event);
        attributes.onKeydown = (event) => event.key === "Enter" && event.target.matches("input") && send(event);
        attributes.onSubmit = send;
      } else if (does) {
        attributes.onClick = (event) => isSecondClick(event) || press();
      }
      if (autofocus) {
        attributes.key = turn;
        attributes.onVnodeMounted = ({ el }) => document.querySelector(".q-dialog") || el.focus();
      }
      return h(tag, attributes, children.map(build));
    };
    return build(tree);
  },
  mounted() {
    this.scrolledFor = this.turn;
  },
  updated() {
    const acting = this.$el.querySelector(":scope > [aria-current]");
    const list = acting?.closest(".order");
    if (acting !== this.followed && list) {
      // In a frame, when the page is laid out anyway; and only where the list scrolls, not the page.
      requestAnimationFrame(() => list.scrollHeight > list.clientHeight && acting.scrollIntoView({ block: "nearest" }));
    }
    this.followed = acting;
    const moves = this.$el.querySelector(":scope > .moves");
    if (moves && this.turn !== this.scrolledFor) requestAnimationFrame(() => (moves.scrollTop = 0));
    this.scrolledFor = this.turn;
  },
};
