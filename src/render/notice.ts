import type { Notice } from "../gate/answers.ts";
import { noticeMarker } from "../gate/markers.ts";
import { mentions, prose } from "./markdown.ts";

export const renderNotice = ({ key, to, text }: Notice): string =>
  `${noticeMarker(key)}\n${mentions(to)}${prose(text)}`;
