package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"cloud.google.com/go/storage"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"google.golang.org/api/googleapi"

	"example.com/embedverify/internal/dataset/remote"
)

// Swap is a conditional write, which Beam's file systems do not offer.
func (f store) Swap(ctx context.Context, name string, old, data []byte) (err error) {
	scheme, rest, _ := strings.Cut(name, "://")
	bucket, key, _ := strings.Cut(rest, "/")
	switch {
	case !remote.IsObject(name):
		return remote.Disk.Swap(ctx, name, old, data)
	case scheme == "s3":
		err = swapOnS3(ctx, bucket, key, old, data)
	case scheme == "gs":
		err = swapOnGCS(ctx, bucket, key, old, data)
	default:
		return fmt.Errorf("%s:// cannot hold a history", scheme)
	}
	if err == nil {
		return nil
	}
	// If the answer to a write was lost, the client's second try finds the file changed by its first.
	if now, _ := f.Read(ctx, name); bytes.Equal(now, data) {
		return nil
	}
	return err
}

// holds returns an error unless an object that is being read is as it was.
func holds(object io.ReadCloser, old []byte) error {
	defer object.Close()
	now, err := io.ReadAll(object)
	if err == nil && !bytes.Equal(now, old) {
		return remote.ErrChanged
	}
	return err
}

func swapOnS3(ctx context.Context, bucket, key string, old, data []byte) error {
	settings, err := config.LoadDefaultConfig(ctx)
	if err != nil {
		return err
	}
	client, put := s3.NewFromConfig(settings), &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: bytes.NewReader(data), IfNoneMatch: new("*")}
	if old != nil {
		got, err := client.GetObject(ctx, &s3.GetObjectInput{Bucket: &bucket, Key: &key})
		if err == nil {
			put.IfNoneMatch, put.IfMatch, err = nil, got.ETag, holds(got.Body, old)
		}
		if err != nil {
			return err
		}
	}
	_, err = client.PutObject(ctx, put)
	// S3 answers 409 if the other write is still going on.
	var answer interface{ HTTPStatusCode() int }
	if errors.As(err, &answer) && (answer.HTTPStatusCode() == http.StatusPreconditionFailed || answer.HTTPStatusCode() == http.StatusConflict) {
		return remote.ErrChanged
	}
	return err
}

func swapOnGCS(ctx context.Context, bucket, key string, old, data []byte) error {
	client, err := storage.NewClient(ctx)
	if err != nil {
		return err
	}
	defer client.Close()
	object, condition := client.Bucket(bucket).Object(key), storage.Conditions{DoesNotExist: true}
	if old != nil {
		r, err := object.NewReader(ctx)
		if err == nil {
			condition, err = storage.Conditions{GenerationMatch: r.Attrs.Generation}, holds(r, old)
		}
		if err != nil {
			return err
		}
	}
	w := object.If(condition).NewWriter(ctx)
	_, err = w.Write(data)
	err = cmp.Or(w.Close(), err)
	if answer, ok := errors.AsType[*googleapi.Error](err); ok && answer.Code == http.StatusPreconditionFailed {
		return remote.ErrChanged
	}
	return err
}
