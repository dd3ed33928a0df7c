-- An author's posts are listed from the index alone.
CREATE INDEX posts_author_id_lane_idx ON posts (author, id, lane);
DROP INDEX posts_author_idx;
